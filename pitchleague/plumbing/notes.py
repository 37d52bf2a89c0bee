"""Small facts about this computer, kept as files in the data folder.

The server's processes share no memory, and restoring a database must not turn these back.
"""

import json
import logging
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from pitchleague.plumbing.files import discard

logger = logging.getLogger(__name__)


def read_note(name: str) -> dict[str, Any]:
    """Empty if it is missing, damaged or half written."""
    try:
        return dict(json.loads(_path(name).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def read_notes(prefix: str) -> dict[str, dict[str, Any]]:
    names = sorted(path.stem for path in _folder().glob(f"{prefix}*.json"))
    return {name: note for name in names if (note := read_note(name))}


def write_note(name: str, note: dict[str, Any]) -> None:
    """Never raises: a full disk must not stop a backup from being downloaded."""
    try:
        _folder().mkdir(mode=0o700, exist_ok=True)
        _write_whole(_path(name), json.dumps(note))
    except OSError as error:
        logger.warning("The note %s could not be saved: %s", name, error)


def _write_whole(path: Path, text: str) -> None:
    """Windows cannot replace a file that is open. If it stays open, it is written in place."""
    temporary = path.with_suffix(f".{secrets.token_hex(8)}.part")
    try:
        temporary.write_text(text, encoding="utf-8")
        for _ in range(5):
            with suppress(PermissionError):
                temporary.replace(path)
                return
            time.sleep(0.01)
        path.write_text(text, encoding="utf-8")
    finally:
        discard(temporary)


def _folder() -> Path:
    return settings.DATA_DIR / "notes"


def _path(name: str) -> Path:
    return _folder() / f"{name}.json"
