"""Makes writers take turns, and tells readers that something changed.

Locks are taken in one order: competitions by id, then the club, then a game.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from leagues.background import queue_after_commit
from leagues.models import Club, Competition
from leagues.services.figures.ratings import BURST_SECONDS
from leagues.tasks import recompute_ratings, refresh_standings


@contextmanager
def changing(competition: Competition) -> Iterator[None]:
    """One transaction in which nobody else writes to the competition.

    Rows loaded before it began may be out of date.
    """
    with transaction.atomic():
        mark_changed(competition.pk)
        yield


@contextmanager
def changing_club(club: Club) -> Iterator[None]:
    """The same for a change that can show in any of the club's competitions, such as a rename."""
    with transaction.atomic():
        for competition_id in club.competitions.order_by("pk").values_list("pk", flat=True):
            mark_changed(competition_id)
        mark_results_changed(club.pk)
        yield


def lock_competition(competition_id: int) -> int | None:
    """Returns its version, or None if it was deleted during the wait."""
    locking = Competition.objects.select_for_update(no_key=True).filter(pk=competition_id)
    return next(iter(locking.order_by().values_list("version", flat=True)), None)


def lock_club(club: Club) -> None:
    Club.objects.select_for_update(no_key=True).values("pk").get(pk=club.pk)


def mark_changed(competition_id: int) -> None:
    Competition.objects.filter(pk=competition_id).update(
        version=F("version") + 1, live_version=F("live_version") + 1
    )
    # Results come in bursts, and a reader who cannot wait computes the table on the spot.
    queue_after_commit(refresh_standings, competition_id, wait=BURST_SECONDS)


def mark_hand_played(competition_id: int) -> None:
    """For a change that shows on the live tables but cannot move the standings."""
    Competition.objects.filter(pk=competition_id).update(live_version=F("live_version") + 1)


def mark_results_changed(club_id: int) -> None:
    """For a change that can move a rating or a statistic."""
    Club.objects.filter(pk=club_id).update(results_version=F("results_version") + 1)
    queue_after_commit(recompute_ratings, club_id, wait=BURST_SECONDS)
