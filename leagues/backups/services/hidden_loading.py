"""Loads a club as a hidden one, in short transactions, so that on SQLite no table waits."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from django.db import IntegrityError, transaction
from django.utils import timezone

from leagues.backups.archive.contents import BY_NAME
from leagues.backups.archive.loading import Edits, Loader, clash
from leagues.backups.archive.stored_values import BAD_VALUE, stored_rows
from leagues.backups.archive.zip_file import Archive, Progress, damaged, refusing_damage
from leagues.files.services import hidden
from leagues.models import Club, Competition
from scoring.engine import Refusal
from scoring.keys import new_key


@contextmanager
def loaded_out_of_sight(archive: Archive, progress: Progress | None) -> Iterator[Club]:
    """The block runs in the last transaction, which makes the club visible."""
    table, edits = BY_NAME["clubs"], Edits()
    [row] = archive.rows(table)
    try:
        stored_rows(table, list(table.columns.values()), [row], {})
    except BAD_VALUE:
        raise damaged(f"{table.file}, line 1") from None
    values = {name: f.to_python(row[name]) for name, f in table.columns.items() if name != "id"}
    with refusing_damage():
        competitions = {each["id"]: each["archived"] for each in archive.read("competitions")}
    # The sweep's jobs and table cards leave alone a competition that is marked as over.
    edits.values["competitions"] = {pk: {"archived": True} for pk in competitions}
    own_keys = {"slug": f"~{secrets.token_hex(8)}", "link_key": new_key(), "visibility": "link"}
    holder = Club.with_hidden.create(**values | own_keys, hidden_at=timezone.now())
    edits.existing["clubs"] = {row["id"]: holder.pk}
    try:
        loader = Loader(archive, edits, partial(_short_transaction, holder))
        with hidden.unsynced():
            loader.load(progress)
        running = [loader.ids[Competition][pk] for pk, over in competitions.items() if not over]
        with _short_transaction(holder):
            holder.competitions.filter(pk__in=running).update(archived=False)
            try:
                shown = values | {"hidden_at": None, "results_version": loader.fresh_version}
                Club.with_hidden.filter(pk=holder.pk).update(**shown)
            except IntegrityError:
                raise clash("clubs") from None
            yield Club.objects.get(pk=holder.pk)
    except Refusal:
        hidden.discard(holder)
        raise


def give_up_earlier_tries(archive: Archive) -> None:
    """A restore that was killed leaves a hidden club, which has the ids and keys of this one."""
    founded = {str(row["created_at"]) for row in archive.read("clubs")}
    holders = Club.with_hidden.exclude(hidden_at=None)
    for holder in (each for each in holders.all() if each.created_at.isoformat() in founded):
        # If that restore is still running, `keep_alive` now stops it.
        if holders.filter(pk=holder.pk).update(hidden_at=datetime.fromtimestamp(0, UTC)):
            hidden.discard(holder)


@contextmanager
def _short_transaction(holder: Club) -> Iterator[None]:
    with transaction.atomic():
        hidden.keep_alive(holder)
        yield
