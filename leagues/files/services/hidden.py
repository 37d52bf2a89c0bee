"""A hidden club, which holds an import's or a restore's rows while short batches write them.

On SQLite a write makes every other wait, so none may be long. No page, query by club or backup
reaches a hidden club, and the sweep deletes one whose process has died.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from leagues.models import Club, Competition, Match, Payment, Stage
from pitchleague.plumbing.gone import Gone
from scoring.engine import Refusal
from scoring.models import Game

T = TypeVar("T")

ABANDONED_AFTER = timedelta(minutes=10)
FIRST_BATCH = 100

_SMALLEST_BATCH, _LARGEST_BATCH = 20, 900
# Batches are longer until someone else is seen to write.
_BATCH_SECONDS, _SHARED_BATCH_SECONDS = 0.09, 0.04
# Long enough for whoever waits to try again: see pitchleague/sqlite_waiting.py.
_PAUSE_SECONDS = 0.015
# The sweep also minds the round clocks, so it leaves the rest for its next run.
_ROWS_A_SWEEP = 1_000
_GIVEN_UP = datetime(2000, 1, 1, tzinfo=UTC)


@contextmanager
def hidden_club(club: Club) -> Iterator[Club]:
    """Afterwards it is deleted with all that it still holds. After a crash, the sweep does that."""
    holder = Club.with_hidden.create(
        name=club.name,
        slug=f"~{secrets.token_hex(8)}",
        time_zone=club.time_zone,
        visibility=Club.Visibility.LINK,
        hidden_at=timezone.now(),
    )
    try:
        yield holder
    except (Refusal, Gone):
        discard(holder)
        raise
    discard(holder)


def hidden_competition(holder: Club) -> Competition:
    return holder.competitions.create(name="Import", slug="import")


def hidden_stage(competition: Competition, like: Stage) -> Stage:
    return competition.stages.create(number=like.number, format=Stage.Format.OPEN, rules={})


def keep_alive(holder: Club) -> None:
    """Call it first in each transaction that relies on the hidden rows."""
    alive = Club.with_hidden.filter(pk=holder.pk, hidden_at__gt=_GIVEN_UP)
    if not alive.update(hidden_at=timezone.now()):
        raise Refusal("This was held up for too long, so nothing was saved. Try again.")


def in_batches(
    items: Sequence[T],
    write: Callable[[Sequence[T]], object],
    progress: Callable[[int, int], None] | None = None,
    *,
    largest: int = _LARGEST_BATCH,
) -> None:
    """Each batch is a transaction, sized to be short on this machine."""
    done, size, writes_seen = 0, FIRST_BATCH, set[int]()
    takes_turns = connection.vendor == "sqlite" and not connection.in_atomic_block
    with unsynced():
        while done < len(items):
            if done and progress:
                progress(done, len(items))
            with transaction.atomic():
                started = time.perf_counter()
                write(items[done : done + size])
                seconds = time.perf_counter() - started
            done += size
            if not takes_turns:
                size = largest
            elif len(items) > FIRST_BATCH:
                time.sleep(_PAUSE_SECONDS)
                # It changes whenever another connection commits.
                writes_seen.add(_pragma("data_version"))
                wanted = _SHARED_BATCH_SECONDS if len(writes_seen) > 1 else _BATCH_SECONDS
                size = int(size * wanted / max(seconds, wanted / 2))
                size = min(max(size, _SMALLEST_BATCH), largest)


@contextmanager
def unsynced() -> Iterator[None]:
    """A power cut may lose hidden batches. The next ordinary commit makes them all durable."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    usual = _pragma("synchronous")
    _pragma(f"synchronous = {min(usual, 1)}")
    try:
        yield
    finally:
        _pragma(f"synchronous = {usual}")


def _pragma(text: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA {text}")
        return int((cursor.fetchone() or [0])[0])


def check_references() -> None:
    """PostgreSQL would do this at the commit, while the club's other competitions wait."""
    if connection.vendor == "postgresql":
        connection.check_constraints()


def discard(holder: Club, most: int | None = None) -> None:
    """Delete it and all in it. If it has more than the `most` games or matches, only those."""
    games = Game.objects.filter(link__competition__club=holder)
    for rows in (games, Match.objects.filter(stage__competition__club=holder)):
        if _delete_in_batches(rows, most) == most:
            return
    # Only a restore leaves payments, which keep their entries from being deleted, or a long log.
    _delete_in_batches(Payment.objects.filter(entry__competition__club=holder), None)
    if _delete_in_batches(holder.changes.all(), most) == most:
        return
    _delete_in_batches(holder.competitions.all(), None)
    _delete_in_batches(holder.players.all(), None)
    Club.with_hidden.filter(pk=holder.pk).delete()


def discard_abandoned_imports() -> None:
    # A time in the future was written by a clock that has been set back since.
    now = timezone.now()
    recent = (now - ABANDONED_AFTER, now + ABANDONED_AFTER)
    abandoned = Club.with_hidden.exclude(hidden_at=None).exclude(hidden_at__range=recent)
    for holder in abandoned.all():
        # If its process is only slow, this stops it from publishing what is left.
        if abandoned.filter(pk=holder.pk).update(hidden_at=_GIVEN_UP):
            discard(holder, _ROWS_A_SWEEP)


def _delete_in_batches(rows: QuerySet[Any], most: int | None) -> int:
    ids, table = list(rows.order_by().values_list("pk", flat=True)[:most]), rows.model._base_manager
    in_batches(ids, lambda batch: table.filter(pk__in=batch).only("pk").delete())
    return len(ids)
