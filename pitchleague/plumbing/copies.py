"""Copies of an SQLite database, kept in the data folder."""

import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from pitchleague.plumbing.files import discard

KEPT = 5
_TIME = "%Y-%m-%d-%H%M%S"


def copy_database(label: str) -> Path | None:
    """Copy the database, even while it is written to, and drop the oldest with that label."""
    if connection.vendor != "sqlite":
        return None
    copy = take_copy(label)
    drop_old_copies(label, copy)
    return copy


def take_copy(label: str) -> Path:
    copy = copies_folder() / f"{label}-{timezone.now():{_TIME}}.sqlite3"
    temporary = copy.with_suffix(".part")
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    discard(*copy.parent.glob(f"{label}-*.part*"))
    try:
        temporary.touch(mode=0o600)
        with closing(_connect()) as source, closing(sqlite3.connect(temporary)) as target:
            source.backup(target)
        temporary.replace(copy)
    finally:
        discard(temporary)
    return copy


def drop_old_copies(label: str, newest: Path) -> None:
    # Either this clock or the one that dated a later copy is wrong, so each kind is counted apart.
    earlier = [other for other in dated_copies(label) if other <= newest]
    later = [other for other in dated_copies(label) if other > newest]
    discard(*earlier[:-KEPT], *later[:-KEPT])


def copy_database_daily() -> None:
    if not _has_copy("daily", timedelta(days=1)):
        copy_database("daily")


def copy_database_hourly() -> None:
    """For an hourly task. A daily copy that is as new will do."""
    if not any(_has_copy(label, timedelta(minutes=50)) for label in ("daily", "hourly")):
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


def dated_copies(label: str) -> dict[Path, datetime]:
    """Oldest first. One that someone has renamed is theirs, and is left out."""
    found = {}
    for path in sorted(copies_folder().glob(f"{label}-*.sqlite3")):
        with suppress(ValueError):
            found[path] = datetime.strptime(path.stem, f"{label}-{_TIME}").replace(tzinfo=UTC)
    return found


def _connect() -> sqlite3.Connection:
    return sqlite3.connect(connection.settings_dict["NAME"])


def _has_copy(label: str, within: timedelta) -> bool:
    now = timezone.now()
    return any(now - within < taken <= now for taken in dated_copies(label).values())
