import contextlib
import os
import sqlite3
import time

import pytest
from django.db import OperationalError, connection

from pitchleague.health import HEARTBEAT_KEY
from pitchleague.tasks import heartbeat

pytestmark = pytest.mark.django_db


def health(client):
    response = client.get("/healthz")
    report = response.json()
    return response.status_code, *(
        report[key] for key in ("status", "database", "broker", "worker")
    )


def test_without_redis_the_worker_is_the_servers_own_thread(client):
    assert health(client) == (200, "degraded", "ok", "none", "down")

    heartbeat()

    assert health(client) == (200, "ok", "ok", "none", "ok")


def test_a_silent_worker_or_a_dead_broker_is_reported_but_is_no_outage(client, settings, redis):
    settings.REDIS_URL = redis.url
    heartbeat()
    assert health(client) == (200, "ok", "ok", "ok", "ok")

    redis.client.set(HEARTBEAT_KEY, time.time() - 120)
    assert health(client) == (200, "degraded", "ok", "ok", "down")

    redis.kill()
    assert health(client) == (200, "degraded", "ok", "down", "down")


def test_a_dead_database_is_an_outage(client):
    def fail(*query):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert health(client)[:3] == (503, "down", "down")


@contextlib.contextmanager
def read_only(folder):
    user = os.geteuid()
    folder.chmod(0o500)
    os.seteuid(user or 65534)  # Root can write anywhere.
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o700)


def test_a_read_only_folder_is_an_outage_if_the_database_is_in_it(client, settings):
    heartbeat()
    assert client.get("/healthz").json()["data_folder"] == "ok"

    with read_only(settings.DATA_DIR):
        report = client.get("/healthz").json()

    expected = ("down", "read-only") if connection.vendor == "sqlite" else ("degraded", "ok")
    assert (report["status"], report["database"], report["data_folder"]) == (*expected, "read-only")
    assert health(client)[:2] == (200, "ok")


def test_a_database_that_answers_but_takes_no_writes_is_an_outage(client):
    sqlite = connection.vendor == "sqlite"
    connection.cursor().execute("PRAGMA query_only = ON" if sqlite else "SET TRANSACTION READ ONLY")
    try:
        assert health(client)[:3] == (503, "down", "read-only")
    finally:
        if sqlite:
            connection.cursor().execute("PRAGMA query_only = OFF")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has one lock for writers")
def test_a_long_write_is_no_outage_and_later_writers_still_wait(client, transactional_db):
    with contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"])) as writer:
        writer.execute("BEGIN IMMEDIATE")

        assert health(client)[2] == "ok"

    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (30_000,)
