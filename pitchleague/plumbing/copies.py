"""Safety copies of an SQLite database, kept in the data folder."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEPT = 5


def copy_database(label: str) -> Path | None:
    """Copy the database, even while it is written to, and drop the oldest with that label."""
    if connection.vendor != "sqlite":
        return None
    copy = _folder() / f"{label}-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
    draft = copy.with_suffix(".part")
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        with (
            closing(sqlite3.connect(connection.settings_dict["NAME"])) as source,
            closing(sqlite3.connect(draft)) as target,
        ):
            source.backup(target)
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
    for old in _copies(label)[:-KEPT]:
        old.unlink()
    return copy


def copy_database_daily() -> None:
    yesterday = (timezone.now() - timedelta(days=1)).timestamp()
    if not any(copy.stat().st_mtime > yesterday for copy in _copies("daily")):
        copy_database("daily")


def _copies(label: str) -> list[Path]:
    return sorted(_folder().glob(f"{label}-*.sqlite3"))


def _folder() -> Path:
    return settings.DATA_DIR / "copies"
