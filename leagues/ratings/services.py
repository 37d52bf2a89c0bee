"""Recomputes a club's ratings and its games' summaries, unless newer ones are already stored."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from leagues.core.writes import RESULTS_VERSION, results_version
from leagues.models import Club, GameSummary, MatchGame, NightRatings, RatingsSnapshot
from leagues.ranking.ratings.skills import History, pack_covariance, pack_night, pack_pairs
from leagues.ratings.queries import counted_games, rated_games, summaries_of

CLAIM_TIMEOUT = timedelta(seconds=20)
"""How long others wait for a worker that may have died. Overrunning it only wastes work."""
GAMES_A_RUN = 5000
"""After a big import the rest wait for the next sweep, so that no task runs for minutes."""


def clubs_behind() -> list[int]:
    done = Q(snapshot__version=F("now"), snapshot__summarised=F("now"))
    return list(Club.objects.alias(now=RESULTS_VERSION).exclude(done).values_list("pk", flat=True))


def catch_up(club_id: int) -> None:
    """Bring ratings and summaries up to date, unless another worker is doing so."""
    club = Club.objects.annotate(version=RESULTS_VERSION).filter(pk=club_id).first()
    if club is None or not _claim(club, club.version):
        return
    snapshot = RatingsSnapshot.objects.filter(club=club)
    try:
        version = refresh_ratings(club)
        if _store_summaries(counted_games(club)):
            snapshot.update(summarised=version)
    finally:
        snapshot.update(busy_until=None)


def refresh_ratings(club: Club) -> int:
    """Make the ratings at least as new as the club is now, without waiting. Gives that version."""
    # Read before the games, so that the stored version can be older than they are but never newer.
    version = results_version(club.pk)
    club.refresh_from_db(fields=["rating_prior"])
    if not RatingsSnapshot.objects.filter(club=club, version__gte=version).exists():
        _store(club, version, _solve(club))
    return version


def _claim(club: Club, version: int) -> bool:
    RatingsSnapshot.objects.only("pk").get_or_create(club=club)
    now = timezone.now()
    behind = Q(version__lt=version) | Q(summarised__lt=version)
    free = Q(busy_until=None) | Q(busy_until__lt=now)
    unclaimed = RatingsSnapshot.objects.filter(behind, free, club=club)
    return bool(unclaimed.update(busy_until=now + CLAIM_TIMEOUT))


def _solve(club: Club) -> History:
    games = list(rated_games(club))
    if not games:
        return History()
    from leagues.ranking.ratings.solver import rate  # NumPy loads only when needed.

    return rate(games, prior=club.rating_prior)


def _store(club: Club, version: int, history: History) -> None:
    # Packed first, since on SQLite every table waits for the transaction.
    nights = [
        NightRatings(club=club, date=night.date, players=pack_night(night))
        for night in history.nights
    ]
    latest = {
        "date": nights[-1].date if nights else None,
        "players": nights[-1].players if nights else b"",
        "pairs": pack_pairs(history.pairs),
        "covariance": pack_covariance(history.covariance),
    }
    with transaction.atomic():
        RatingsSnapshot.objects.only("pk").get_or_create(club=club)
        # The update locks the row until the nights are written too.
        older = RatingsSnapshot.objects.filter(club=club, version__lt=version)
        if older.update(version=version, **latest):
            club.night_ratings.all().delete()
            NightRatings.objects.bulk_create(nights, batch_size=100)


def _store_summaries(links: QuerySet[MatchGame]) -> bool:
    """Summarise the sheets that are new or have changed. True if that was all of them."""
    sheets = links.filter(game__totals_only=False).order_by()
    stale = sheets.exclude(game__summary__version=F("game__version"))
    link_ids = list(stale.values_list("pk", flat=True)[: GAMES_A_RUN + 1])
    rows = [
        GameSummary(game_id=link.game_id, version=link.game.version, **summary._asdict())
        for link, summary in summaries_of(link_ids[:GAMES_A_RUN])
    ]
    GameSummary.objects.bulk_create(
        rows,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["game"],
        update_fields=["version", "hands", "comeback"],
    )
    return len(link_ids) <= GAMES_A_RUN
