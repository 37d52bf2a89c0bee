"""Writes an archive's zip file, and opens one for reading."""

import hashlib
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from io import SEEK_END, BufferedReader
from itertools import islice
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone
from pydantic_core import from_json

from leagues.backups.archive import contents, upgrades
from leagues.backups.archive.contents import BY_NAME, FORMAT, MANIFEST, ArchiveTable, Manifest
from leagues.backups.archive.upgrades import VERSION, AddColumn, ArchiveRow
from leagues.models import Club
from pitchleague.plumbing.limits import MAX_BACKUP_BYTES, MEGABYTE
from pitchleague.plumbing.own_process import restart_in_own_process
from scoring.engine import Refusal
from scoring.models import Game

_NOT_AN_ARCHIVE = "This is not a Pitchleague backup, or it was cut short. Nothing was changed."

_UNREADABLE = (BadZipFile, KeyError, ValueError, EOFError, OSError, RuntimeError, zlib.error)
_LONGEST_MANIFEST = 1_000_000
_CHUNK = 32 * 1024

# What the pages and the API take, and therefore give. A real backup unpacks to 10 to 30 times its
# size, and a zip bomb to 1,000 times. The last two limits bound the memory that reading takes.
MOST_UNPACKED = 1024 * MEGABYTE
_MOST_TIMES_PACKED = 100
MOST_ROWS = 5_000_000
MOST_IN_LONG_LINES = 50 * MEGABYTE
_TOO_LARGE = (
    "This backup is too large to download or upload. Whoever runs the site can use the backup and "
    "restore commands, which have no limit."
)
# Each of these is about a quarter of a second's work.
_MANY_GAMES = 500
_MANY_BYTES = 2 * MEGABYTE

Progress = Callable[[str, int], None]


def write_archive(file: IO[bytes], club: Club | None, progress: Progress | None = None) -> Manifest:
    """Archive the club or, with none, the whole site, from one snapshot of the database."""
    scope: Any = "club" if club else "site"
    listed = {}
    if club and Game.objects.filter(link__competition__club=club)[_MANY_GAMES:].exists():
        restart_in_own_process()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, read_snapshot():
        for table in contents.tables_of(scope):
            listed[table.name] = _write_table(archive, table, club)
            if progress:
                progress(table.name, listed[table.name].rows)
        manifest = Manifest(
            format=FORMAT,
            version=VERSION,
            scope=scope,
            created_at=timezone.now().replace(microsecond=0),
            made_by=f"Pitchleague {settings.RELEASE}",
            tables=listed,
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def rows_of(table: ArchiveTable, club: Club | None) -> Iterator[ArchiveRow]:
    rows = table.model._default_manager.order_by("pk")
    if club and table.club:
        rows = rows.filter(**{table.club: club.pk})
    elif table.club and (
        hidden := list(Club.with_hidden.exclude(hidden_at=None).values_list("pk", flat=True))
    ):
        rows = rows.exclude(**{f"{table.club}__in": hidden})
    return rows.values(*table.columns).iterator(2000)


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
    """An open archive. One that is damaged or too new is refused before anything is changed."""

    def __init__(self, file: IO[bytes], *, uploaded: bool = False) -> None:
        """One that is `uploaded` must also be within the limits."""
        try:
            self._zip = ZipFile(file)
            with self._zip.open(MANIFEST) as listing:
                raw = json.loads(listing.read(_LONGEST_MANIFEST))
        except _UNREADABLE:
            raise Refusal(_NOT_AN_ARCHIVE) from None
        self.manifest = _read_manifest(raw)
        self.tables = contents.tables_of(self.manifest.scope)
        unpacked = sum(member.file_size for member in self._zip.infolist())
        packed = file.seek(0, SEEK_END)
        allowed = min(_MOST_TIMES_PACKED * max(packed, MEGABYTE), MOST_UNPACKED)
        if uploaded and (packed > MAX_BACKUP_BYTES or unpacked > allowed):
            raise Refusal(_TOO_LARGE)
        if unpacked > _MANY_BYTES:
            restart_in_own_process()
        added = upgrades.tables_added_since(self.manifest.version)
        # The rows of each table, as counted and not as the manifest says.
        self.counts: Counter[str] = Counter()
        self._in_long_lines = 0
        for table in self.tables:
            if table.name not in added:
                self._verify(table)
        if uploaded and (
            self.counts.total() > MOST_ROWS or self._in_long_lines > MOST_IN_LONG_LINES
        ):
            raise Refusal(_TOO_LARGE)
        self._read = upgrades.upgraded(self._stored_rows, self.manifest.version)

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
            lines = BufferedReader(file, _CHUNK)  # type: ignore[type-var]
            for number, line in enumerate(lines, start=1):
                try:
                    row = from_json(line)
                except ValueError:
                    row = None
                if not isinstance(row, dict):
                    raise damaged(f"{name}.jsonl, line {number}")
                yield row

    def _verify(self, table: ArchiveTable) -> None:
        digest = hashlib.sha256()
        try:
            with self._zip.open(table.file) as file:
                while chunk := file.read(_CHUNK):
                    digest.update(chunk)
                    self.counts[table.name] += (lines := chunk.count(b"\n"))
                    self._in_long_lines += 0 if lines else len(chunk)
            intact = digest.hexdigest() == self.manifest.tables[table.name].sha256
        except _UNREADABLE:
            intact = False
        if not intact:
            raise damaged(f"{table.file} is missing or does not match its checksum")


@contextmanager
def read_snapshot() -> Iterator[None]:
    """A transaction that sees one state of the database, and blocks no writer."""
    if connection.in_atomic_block:
        yield
        return
    begin = {
        "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
        # Django's own would be IMMEDIATE, which takes the one write lock.
        "sqlite": "BEGIN DEFERRED",
    }
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: ZipFile, table: ArchiveTable, club: Club | None) -> contents.TableListing:
    digest, count, rows = hashlib.sha256(), 0, rows_of(table, club)
    encode = json.JSONEncoder(default=_as_text, sort_keys=True, ensure_ascii=False).encode
    with archive.open(table.file, "w", force_zip64=True) as file:
        while lines := [f"{encode(row)}\n" for row in islice(rows, 1000)]:
            digest.update(data := "".join(lines).encode())
            file.write(data)
            count += len(lines)
    return contents.TableListing(rows=count, sha256=digest.hexdigest())


def _as_text(value: object) -> str:
    """Django's own encoder would cut times to the millisecond."""
    return value.isoformat() if isinstance(value, date) else str(value)


def _read_manifest(raw: object) -> Manifest:
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise Refusal(_NOT_AN_ARCHIVE)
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
