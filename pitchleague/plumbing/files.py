"""Writes a command's output file: whole or not at all, and never over another unasked."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.management import CommandError


@contextmanager
def new_file(path: Path, *, replace: bool, private: bool = True) -> Iterator[IO[bytes]]:
    """A temporary file, renamed when the block ends. Only its owner can read a private one."""
    if path.is_dir() or not path.parent.is_dir():
        raise CommandError(f"{path} must be a file, in a folder that exists.")
    if path.is_fifo() or path.is_char_device():  # Such as /dev/stdout, which holds nothing to lose.
        with path.open("wb") as stream:
            yield stream
        return
    if not replace:
        _refuse_if_there(path)
    target, mode = path.resolve(), 0o600 if private else 0o666
    temporary = target.with_name(f".pitchleague-{secrets.token_hex(8)}.part")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if replace or not _link(temporary, target):
            temporary.replace(target)
    except OSError as error:
        if str(error.filename) == str(temporary):
            error.filename = str(path)
        raise
    finally:
        discard(temporary)


def discard(*paths: Path) -> None:
    """Delete those that can be. Windows refuses while any program, a virus scanner too, has one."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def protect_standard_output() -> None:
    """If the shell sent it to a file, as in `> roster.csv`, let only the owner read that file."""
    with suppress(OSError):
        descriptor = sys.stdout.fileno()
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.fchmod(descriptor, 0o600)


def _link(temporary: Path, target: Path) -> bool:
    """Unlike a rename, this fails if another program has taken the name in the meantime."""
    try:
        target.hardlink_to(temporary)
    except OSError:
        _refuse_if_there(target)
        return False  # A memory stick has no hard links.
    return True


def _refuse_if_there(path: Path) -> None:
    if path.exists():
        raise CommandError(f"{path} already exists. Choose another name, or add --replace.")
