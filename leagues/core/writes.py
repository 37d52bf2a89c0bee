"""The locks that writes take, and the versions that tell readers of a change.

Locks are taken in one order: competitions by id, then the club, then a game.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models import F, Model

from leagues.core.background import queue_after_commit
from leagues.models import Club, Competition
from pitchleague.plumbing.gone import Gone, unless_gone
from scoring.engine import Refusal

BURST_SECONDS = 2
"""How long a recompute waits for the results that follow the one that asked for it."""

AFTER_WRITE: list[Callable[[Competition], None]] = []
"""Filled at start-up. Each runs under the lock, once all of a write's changes have been made."""

# The ids of the competitions whose `competition_write` has not ended yet.
_being_written = ContextVar("being_written", default=frozenset[int]())


@contextmanager
def competition_write(
    competition: Competition, *, reload: Model | None = None, even_if_over: bool = False
) -> Iterator[None]:
    """One transaction in which nobody else writes to the competition.

    Rows loaded before it began may be out of date, so `reload` one. A deleted one raises `Gone`.
    One that is marked as over refuses, unless the write is `even_if_over`.
    """
    with transaction.atomic(), unless_gone():
        if not mark_changed(competition.pk):
            raise Gone
        if not (even_if_over or competition.pk in _being_written.get()):
            check_not_over(competition)
        if reload:
            reload.refresh_from_db()
        token = _being_written.set(_being_written.get() | {competition.pk})
        try:
            yield
        finally:
            _being_written.reset(token)
        after_write(competition)


def check_not_over(competition: Competition) -> None:
    """For a write that does not go through `competition_write`. Hold the lock."""
    if Competition.objects.filter(pk=competition.pk, archived=True).exists():
        raise Refusal(
            f"{competition} is marked as over, so that cannot change. "
            "Untick “It is over” under Settings first."
        )


def after_write(competition: Competition) -> None:
    """For a write that takes the lock by itself. Inside `competition_write`, its end does this."""
    is_kept = competition.pk and not transaction.get_rollback()
    if is_kept and competition.pk not in _being_written.get():
        for step in AFTER_WRITE:
            step(competition)


@contextmanager
def club_write(club: Club, *, reload: Model | None = None) -> Iterator[None]:
    """The same for a change that can show in any of the club's competitions, such as a rename."""
    with transaction.atomic(), unless_gone():
        for competition_id in _lock_whole_club(club):
            mark_changed(competition_id)
        mark_results_changed(club.pk)
        if reload:
            reload.refresh_from_db()
        yield


@contextmanager
def locked(scope: Club | Competition) -> Iterator[None]:
    """One transaction in which `scope` is reloaded, and all that is read through it stays true.

    It raises no version. With a competition, do not go on to lock another or the whole club.
    """
    with transaction.atomic():
        if isinstance(scope, Club):
            _lock_whole_club(scope)
        else:
            lock_competition(scope.pk)
        with unless_gone():
            scope.refresh_from_db()
        yield


def save_fields(row: Model, **values: object) -> None:
    """Set these fields, and save no others."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=list(values))


def _lock_whole_club(club: Club) -> list[int]:
    """Returns the ids of its competitions."""
    locking = club.competitions.select_for_update(no_key=True).order_by("pk")
    list(locking.values_list("pk"))
    lock_club(club)
    # Again, for a competition that was started during the wait.
    return list(locking.values_list("pk", flat=True))


def lock_competition(competition_id: int) -> int | None:
    """Returns its version, or None if it was deleted during the wait."""
    locking = Competition.objects.select_for_update(no_key=True).filter(pk=competition_id)
    return next(iter(locking.order_by().values_list("version", flat=True)), None)


@unless_gone()
def lock_club(club: Club) -> None:
    Club.objects.select_for_update(no_key=True).values("pk").get(pk=club.pk)


def mark_changed(competition_id: int) -> bool:
    """False if the competition has been deleted."""
    found = Competition.objects.filter(pk=competition_id).update(
        version=F("version") + 1, live_version=F("live_version") + 1
    )
    # Results come in bursts, and a reader who cannot wait computes the table on the spot.
    queue_after_commit("leagues.tasks.refresh_standings", competition_id, wait=BURST_SECONDS)
    return bool(found)


def bump_live_version(competition_id: int) -> None:
    """For a change that shows on the live tables but cannot move the standings."""
    Competition.objects.filter(pk=competition_id).update(live_version=F("live_version") + 1)


def mark_results_changed(club_id: int) -> None:
    """For a change that can move a rating or a statistic."""
    Club.objects.filter(pk=club_id).update(results_version=F("results_version") + 1)
    queue_after_commit("leagues.tasks.recompute_ratings", club_id, wait=BURST_SECONDS)
