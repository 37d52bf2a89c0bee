"""Copies of an SQLite database, kept in the data folder."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEPT = 5


def copy_database(label: str) -> Path | None:
    """Copy the database, even while it is written to, and drop the oldest with that label."""
    if connection.vendor != "sqlite":
        return None
    copy = _path(label, timezone.now())
    temporary = copy.with_suffix(".part")
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    for abandoned in copy.parent.glob(f"{label}-*.part*"):
        abandoned.unlink(missing_ok=True)
    try:
        temporary.touch(mode=0o600)
        with closing(_connect()) as source, closing(sqlite3.connect(temporary)) as target:
            source.backup(target)
        temporary.replace(copy)
    finally:
        temporary.unlink(missing_ok=True)
    # Either this clock or the one that dated a later copy is wrong, so each kind is counted apart.
    earlier = [other for other in _copies(label) if other <= copy]
    later = [other for other in _copies(label) if other > copy]
    for old in earlier[:-KEPT] + later[:-KEPT]:
        old.unlink()
    return copy


def copy_database_daily() -> None:
    now = timezone.now()
    if not _has_copy("daily", now - timedelta(days=1), now):
        copy_database("daily")


def copy_database_hourly() -> None:
    """For an hourly task. A daily copy that is as new will do."""
    now = timezone.now()
    since = now - timedelta(minutes=50)
    if not (_has_copy("daily", since, now) or _has_copy("hourly", since, now)):
        copy_database("hourly")


def checkpoint_and_copy() -> Path | None:
    """For a server that has stopped: move all that the `-wal` file holds into the database."""
    if connection.vendor != "sqlite":
        return None
    with closing(_connect()) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return copy_database("stopped")


def copies_folder() -> Path:
    return settings.DATA_DIR / "copies"


def _connect() -> sqlite3.Connection:
    return sqlite3.connect(connection.settings_dict["NAME"])


def _path(label: str, time: datetime) -> Path:
    """Names sort in order of time."""
    return copies_folder() / f"{label}-{time:%Y-%m-%d-%H%M%S}.sqlite3"


def _has_copy(label: str, after: datetime, until: datetime) -> bool:
    return any(_path(label, after) < copy <= _path(label, until) for copy in _copies(label))


def _copies(label: str) -> list[Path]:
    return sorted(copies_folder().glob(f"{label}-*.sqlite3"))
