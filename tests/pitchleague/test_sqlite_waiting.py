import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler


@pytest.fixture
def waiter_and_holder(tmp_path, django_db_blocker):
    path = tmp_path / "locked.sqlite3"
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {"timeout": 600}}
    with (
        django_db_blocker.unblock(),
        closing(ConnectionHandler({"default": settings})["default"]) as waiter,
        closing(sqlite3.connect(path, isolation_level=None)) as holder,
    ):
        waiter.cursor().execute("CREATE TABLE scores (points)")
        holder.execute("BEGIN IMMEDIATE")
        yield waiter, holder


@pytest.mark.parametrize("write", ["BEGIN IMMEDIATE", "INSERT INTO scores VALUES (11)"])
def test_a_writer_tries_again_in_short_steps(waiter_and_holder, write):
    (waiter, holder), waits = waiter_and_holder, []

    def free_at_the_third_try(execute, *query):
        waits.extend(waiter.connection.execute("PRAGMA busy_timeout").fetchone())
        assert waits[-1] < 10
        if len(waits) == 3:
            holder.commit()
        return execute(*query)

    with waiter.execute_wrapper(free_at_the_third_try):
        waiter.cursor().execute(write)

    assert len(waits) == 3
    assert waiter.connection.execute("PRAGMA busy_timeout").fetchone() == (600_000,)


def test_it_gives_up_at_the_connections_timeout(waiter_and_holder):
    waiter, _ = waiter_and_holder
    waiter.cursor().execute("PRAGMA busy_timeout = 20")

    with pytest.raises(OperationalError, match="locked"):
        waiter.cursor().execute("BEGIN IMMEDIATE")
