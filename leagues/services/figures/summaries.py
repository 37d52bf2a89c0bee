"""Makes and stores the summaries of sheets. They save time, and nothing is wrong without them."""

from collections.abc import Iterator, Sequence

from django.db.models import F, QuerySet

from leagues.models import GameSummary, MatchGame
from leagues.statistics.summaries import Summary, summarise
from scoring.sheets import sheet_of

GAMES_A_RUN = 5000
"""After a big import the rest wait for the next sweep, so that no task runs for minutes."""

_BATCH = 500


def summaries_of(link_ids: Sequence[int]) -> Iterator[tuple[MatchGame, Summary]]:
    links = MatchGame.objects.select_related("game").prefetch_related("game__hands")
    for start in range(0, len(link_ids), _BATCH):
        for link in links.filter(pk__in=link_ids[start : start + _BATCH]):
            yield link, summarise(sheet_of(link.game).board)


def store_summaries(links: QuerySet[MatchGame]) -> bool:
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
        batch_size=_BATCH,
        update_conflicts=True,
        unique_fields=["game"],
        update_fields=["version", "hands", "comeback"],
    )
    return len(link_ids) <= GAMES_A_RUN
