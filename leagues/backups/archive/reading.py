"""Opens an archive, and refuses one that is damaged or too new before anything is changed."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import BadZipFile, ZipFile

from leagues.backups.archive.contents import (
    BY_NAME,
    FORMAT,
    MANIFEST,
    ArchiveTable,
    Manifest,
    tables_of,
)
from leagues.backups.archive.upgrades import (
    VERSION,
    AddColumn,
    ArchiveRow,
    tables_added_since,
    upgraded,
)
from scoring.engine import Refusal

NOT_AN_ARCHIVE = "This is not a Pitchleague backup, or it was cut short. Nothing was changed."

_UNREADABLE = (BadZipFile, KeyError, ValueError, EOFError, OSError, RuntimeError, zlib.error)
_LONGEST_MANIFEST = 1_000_000


def damaged(where: str) -> Refusal:
    return Refusal(f"This backup is damaged ({where}). Nothing was changed. Try another copy.")


@contextmanager
def refusing_damage(where: str = "its tables do not agree") -> Iterator[None]:
    """For code that uses rows before the loader has checked their values."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError):
        raise damaged(where) from None


class Archive:
    def __init__(self, file: IO[bytes], *, most_unpacked: int | None = None) -> None:
        try:
            self._zip = ZipFile(file)
            with self._zip.open(MANIFEST) as listing:
                raw = json.loads(listing.read(_LONGEST_MANIFEST))
        except _UNREADABLE:
            raise Refusal(NOT_AN_ARCHIVE) from None
        self.manifest = _read_manifest(raw)
        self.tables = tables_of(self.manifest.scope)
        unpacked = sum(member.file_size for member in self._zip.infolist())
        if most_unpacked and unpacked > most_unpacked:
            raise Refusal(
                f"This backup unpacks to more than {most_unpacked // 2**20} MB, which is too much "
                "to upload. Whoever runs the site can load it with the restore command."
            )
        added = tables_added_since(self.manifest.version)
        for table in self.tables:
            if table.name not in added:
                self._verify(table)
        self._read = upgraded(self._stored_rows, self.manifest.version)

    def rows(self, table: ArchiveTable) -> Iterator[ArchiveRow]:
        """The table's rows with today's columns, whatever the archive's version."""
        columns = table.columns.keys()
        with refusing_damage(f"{table.file} cannot be upgraded"):
            for number, row in enumerate(self._read(table.name), start=1):
                if row.keys() != columns:
                    raise damaged(f"{table.file}, line {number}")
                yield row

    def read(self, name: str) -> Iterator[ArchiveRow]:
        return self.rows(BY_NAME[name])

    def move_to(self, slug: str) -> None:
        """Read a club's archive as if the club had this address."""
        stored, move = self._read, AddColumn("clubs", "slug", slug)
        self._read = lambda name: move.rows(stored) if name == move.table else stored(name)

    def _stored_rows(self, name: str) -> Iterator[ArchiveRow]:
        with self._zip.open(f"{name}.jsonl") as file:
            for number, line in enumerate(file, start=1):
                try:
                    row = json.loads(line)
                except (ValueError, RecursionError):
                    row = None
                if not isinstance(row, dict):
                    raise damaged(f"{name}.jsonl, line {number}")
                yield row

    def _verify(self, table: ArchiveTable) -> None:
        try:
            with self._zip.open(table.file) as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
            intact = digest == self.manifest.tables[table.name].sha256
        except _UNREADABLE:
            intact = False
        if not intact:
            raise damaged(f"{table.file} is missing or does not match its checksum")


def _read_manifest(raw: object) -> Manifest:
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise Refusal(NOT_AN_ARCHIVE)
    version = raw.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Refusal(
            f"This backup is of version {version}, and this Pitchleague reads up to {VERSION}. "
            "Upgrade Pitchleague, then restore it. Nothing was changed."
        )
    try:
        return Manifest.model_validate(raw)
    except ValueError:
        raise damaged(MANIFEST) from None
