"""Writes an archive from one snapshot of the database, while games go on being scored."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone

from leagues.backups.archive.contents import (
    FORMAT,
    MANIFEST,
    ArchiveTable,
    Manifest,
    TableListing,
    tables_of,
)
from leagues.backups.archive.upgrades import VERSION, ArchiveRow
from leagues.models import Club

Progress = Callable[[str, int], None]


def write_archive(file: IO[bytes], club: Club | None, progress: Progress | None = None) -> Manifest:
    """Archive the club or, with none, the whole site."""
    scope: Any = "club" if club else "site"
    listed = {}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, _read_snapshot():
        for table in tables_of(scope):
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


@contextmanager
def _read_snapshot() -> Iterator[None]:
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


def rows_of(table: ArchiveTable, club: Club | None) -> Iterator[ArchiveRow]:
    rows = table.model._default_manager.order_by("pk")
    if club and table.club:
        rows = rows.filter(**{table.club: club.pk})
    return rows.values(*table.columns).iterator(2000)


def _write_table(archive: ZipFile, table: ArchiveTable, club: Club | None) -> TableListing:
    digest, count = hashlib.sha256(), 0
    with archive.open(table.file, "w", force_zip64=True) as file:
        for row in rows_of(table, club):
            line = json.dumps(row, default=_as_text, sort_keys=True, ensure_ascii=False) + "\n"
            digest.update(data := line.encode())
            file.write(data)
            count += 1
    return TableListing(rows=count, sha256=digest.hexdigest())


def _as_text(value: object) -> str:
    """Django's own encoder would cut times to the millisecond."""
    return value.isoformat() if isinstance(value, date) else str(value)
