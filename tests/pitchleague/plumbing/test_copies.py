import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from pitchleague.plumbing.copies import KEPT, copy_database_daily


@pytest.fixture
def copies(settings, tmp_path, transactional_db):
    settings.DATA_DIR = tmp_path
    (tmp_path / "copies").mkdir()
    return tmp_path / "copies"


def test_sqlite_is_copied_once_a_day_and_old_copies_go(copies, make_user):
    for day in range(1, KEPT + 1):
        old = copies / f"daily-2001-01-0{day}-000000.sqlite3"
        old.touch()
    before = sorted(copies.iterdir())
    make_user("Ann")

    copy_database_daily()
    make_user("Bea")
    copy_database_daily()

    *kept, newest = sorted(copies.iterdir())
    if connection.vendor != "sqlite":
        assert [*kept, newest] == before
        return
    assert kept == before[1:]
    with closing(sqlite3.connect(newest)) as copy:
        assert copy.execute("SELECT name FROM accounts_user").fetchall() == [("Ann",)]


def test_copies_made_by_a_clock_that_was_ahead_neither_stop_nor_push_out_new_ones(copies):
    ahead = [copies / f"daily-2027-06-1{day}-120000.sqlite3" for day in range(KEPT)]
    for copy in ahead:
        copy.touch()

    copy_database_daily()

    today = list(copies.glob("daily-2026-06-10-*.sqlite3"))
    assert len(today) == (1 if connection.vendor == "sqlite" else 0)
    assert sorted(copies.iterdir()) == today + ahead


@pytest.mark.sqlite_only
@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite has these copies.")
def test_a_copy_that_is_renamed_or_cannot_be_deleted_stays(copies):
    (copies / "daily-2000-01-01-000000 - Copy.sqlite3").touch()
    for day in range(1, KEPT + 1):  # A folder refuses, as on Windows does a file that is open.
        (copies / f"daily-2001-01-0{day}-000000.sqlite3").mkdir()

    copy_database_daily()

    assert len(list(copies.iterdir())) == KEPT + 2
