"""Keeps the database, its copies and the secret key from the computer's other users."""

import contextlib
import stat
from pathlib import Path
from typing import Any

# What Pitchleague keeps in the data folder. The folder itself may be shared with other things.
_DATA_FILES = ("secret_key", "pitchleague.sqlite3*", "copies", "copies/*")


def protect_data_files(folder: Path) -> None:
    """For files that an earlier release made, or that were copied in by hand."""
    with contextlib.suppress(OSError):
        for pattern in _DATA_FILES:
            for path in folder.glob(pattern):
                _make_private(path)


def protect_database(connection: Any, **signal: object) -> None:
    """Runs on each new connection. SQLite gives later side files the mode of the main one."""
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"]).resolve()
        for ending in ("", "-wal", "-shm"):
            _make_private(Path(f"{database}{ending}"))


def _make_private(path: Path) -> None:
    # The file may be missing, or on a disk that has no modes or is read-only.
    with contextlib.suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077:
            path.chmod(mode & 0o700)
