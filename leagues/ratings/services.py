"""Recomputes a club's ratings from scratch, and stores them unless newer ones are there."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from leagues.models import Club, NightRatings, RatingsSnapshot
from leagues.ranking.ratings.packing import pack_covariance, pack_night, pack_pairs
from leagues.ranking.ratings.skills import History
from leagues.ratings.queries.finished_games import counted_games, rated_games, store_summaries

TURN = timedelta(seconds=20)
"""How long others wait for a worker that may have died. Overrunning it only wastes work."""


def clubs_behind() -> list[int]:
    done = Q(snapshot__version=F("results_version"), snapshot__summarised=F("results_version"))
    return list(Club.objects.exclude(done).values_list("pk", flat=True))


def catch_up(club_id: int) -> None:
    """Bring ratings and summaries up to date, unless another worker is doing so."""
    club = Club.objects.filter(pk=club_id).first()
    if club is None or not _take_turn(club):
        return
    snapshot = RatingsSnapshot.objects.filter(club=club)
    try:
        refresh_ratings(club)
        if store_summaries(counted_games(club)):
            snapshot.update(summarised=club.results_version)
    finally:
        snapshot.update(busy_until=None)


def refresh_ratings(club: Club) -> None:
    """Make the ratings at least as new as the club is now, without waiting for a worker."""
    # Read before the games, so that the stamp can be older than they are but never newer.
    club.refresh_from_db(fields=["results_version", "rating_prior"])
    if RatingsSnapshot.objects.filter(club=club, version__gte=club.results_version).exists():
        return
    _store(club, _solve(club))


def _take_turn(club: Club) -> bool:
    RatingsSnapshot.objects.only("pk").get_or_create(club=club)
    now = timezone.now()
    behind = Q(version__lt=club.results_version) | Q(summarised__lt=club.results_version)
    free = Q(busy_until=None) | Q(busy_until__lt=now)
    return bool(
        RatingsSnapshot.objects.filter(behind, free, club=club).update(busy_until=now + TURN)
    )


def _solve(club: Club) -> History:
    games = list(rated_games(club))
    if not games:
        return History()
    from leagues.ranking.ratings.solver import rate

    return rate(games, prior=club.rating_prior)


@transaction.atomic
def _store(club: Club, history: History) -> None:
    nights = [
        NightRatings(club=club, date=night.date, players=pack_night(night))
        for night in history.nights
    ]
    RatingsSnapshot.objects.only("pk").get_or_create(club=club)
    # The update holds the row until the nights are written too.
    older = RatingsSnapshot.objects.filter(club=club, version__lt=club.results_version)
    if older.update(
        version=club.results_version,
        date=nights[-1].date if nights else None,
        players=nights[-1].players if nights else b"",
        pairs=pack_pairs(history.pairs),
        covariance=pack_covariance(history.covariance),
    ):
        club.night_ratings.all().delete()
        NightRatings.objects.bulk_create(nights, batch_size=100)
