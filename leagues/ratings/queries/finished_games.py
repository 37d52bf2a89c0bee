"""The games that count, read as plain values for ratings and statistics.

A club can have 100,000, so no model is built, and dates and JSON are read as text and parsed
once for each distinct value.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from django.db.models import Case, F, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, NullIf

from leagues.models import Club, GameSummary, MatchGame, Seat
from leagues.ranking.ratings.games import RatedGame, Scale, Side
from leagues.ranking.ratings.scales import scale_of
from leagues.ratings.statistics.records import PlayedGame, Result, results_of
from leagues.ratings.statistics.summaries import TOTALS_ONLY, Summary, summarise
from scoring.engine import Reason, Rules, resolve_rules
from scoring.engine.seating import MOST_PLAYERS
from scoring.sheets import sheet_of

_CHUNK = 2000
_DATE, _RULES = Cast("date", TextField()), Cast("game__rules", TextField())
_ENDING = ("game__reason", Cast("game__totals", TextField()), Cast("game__winners", TextField()))
_day = lru_cache(maxsize=4096)(date.fromisoformat)


def counted_games(club: Club) -> QuerySet[MatchGame]:
    """Forfeits, byes and night totals have no games, and a reset game is no longer counted."""
    return MatchGame.objects.filter(match__stage__competition__club=club, counted=True)


def rated_games(club: Club) -> Iterator[RatedGame]:
    """A game against a team known only by its name says nothing about anyone, and is left out."""
    links = counted_games(club).order_by()
    seated = _seated(links)
    # The rules are most of a game's row and seldom differ, so only the unusual are fetched.
    usual = "".join(links.values_list(_RULES, flat=True)[:1])
    unusual = NullIf(_RULES, Value(usual, TextField()))
    rows = links.values_list("pk", _DATE, *_ENDING, unusual)
    for key, day, reason, totals, winners, rules in rows.iterator(_CHUNK):
        scores, scale, outright = _rated_ending(rules or usual, reason, totals, winners)
        sides = seated.get(key, ())
        if len(sides) == len(scores) and all(sides):
            yield RatedGame(_day(day), sides, scores, scale, outright)


def played_games(links: QuerySet[MatchGame]) -> list[PlayedGame]:
    """In the order of play. A sheet that the worker has yet to summarise is read on the spot."""
    seated = _seated(links)
    current_hands = Case(
        When(game__totals_only=True, then=Value(TOTALS_ONLY.hands)),
        When(game__summary__version=F("game__version"), then="game__summary__hands"),
    )
    order = (_DATE, "match_id", "number", "pk")
    rows = links.order_by().values_list(*order, *_ENDING, "game__summary__comeback", current_hands)
    stale = [key for key, hands in map(itemgetter(3, -1), rows) if hands is None]
    fresh = {link.pk: summary for link, summary in summaries_of(stale)}

    games = []
    # Sorted here, because a database would sort the summaries along with the keys.
    for day, _, _, key, reason, totals, winners, comeback, hands in sorted(rows):
        scores, results = _played_ending(reason, totals, winners)
        sides = seated.get(key, ())
        sides += ((),) * (len(scores) - len(sides))
        summary = Summary(hands, comeback) if hands else fresh.get(key, TOTALS_ONLY)
        games.append(PlayedGame(key, _day(day), sides, scores, results, summary))
    return games


def _seated(links: QuerySet[MatchGame]) -> dict[int, tuple[Side, ...]]:
    """The players of each game, side by side, as far as the last side that has any."""
    seats = Seat.objects.filter(link__in=links.values("pk")).order_by("link_id", "side", "position")
    rows = seats.values_list("link_id", "side", "player_id")
    seated = {}
    for key, places in groupby(rows.iterator(_CHUNK), itemgetter(0)):
        sides: list[Side] = [()] * MOST_PLAYERS
        for _, side, player in places:
            sides[side] += (player,)
        seated[key] = tuple(sides[: side + 1])
    return seated


@lru_cache(maxsize=4096)
def _played_ending(
    reason: str, totals: str, winners: str
) -> tuple[tuple[int, ...], tuple[Result, ...]]:
    scores = _numbers(totals)
    return scores, results_of(len(scores), _numbers(winners), reason)


@lru_cache(maxsize=4096)
def _rated_ending(
    rules: str, reason: str, totals: str, winners: str
) -> tuple[tuple[int, ...], Scale, tuple[int, ...]]:
    """A game's scores, its scale, and the sides that won it outright."""
    rule_set, scores = _rule_set(rules), _numbers(totals)
    outright = _numbers(winners) if _ended_by_moon(rule_set, reason, scores) else ()
    return scores, scale_of(rule_set), outright


def _ended_by_moon(rules: Rules, reason: str, totals: tuple[int, ...]) -> bool:
    """A made moon that wins, or a failed one that hands the game to the only other side."""
    if reason == Reason.BUST and len(totals) == 2:
        return rules.lose_at is None or min(totals) > rules.lose_at
    return reason == Reason.MOON


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))


@lru_cache(maxsize=64)
def _rule_set(text: str) -> Rules:
    return resolve_rules(json.loads(text))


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
