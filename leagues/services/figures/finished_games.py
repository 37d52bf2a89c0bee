"""The games that count, read as plain values for ratings and statistics.

A club can have 100,000, so no model is built, and JSON is read as text and parsed once for each
distinct value.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from leagues.models import Club, MatchGame, Seat
from leagues.ranking.ratings.games import RatedGame, Scale, Side
from leagues.ranking.ratings.scales import scale_of
from leagues.services.figures.summaries import summaries_of
from leagues.statistics.records import PlayedGame, results_of
from leagues.statistics.summaries import TOTALS_ONLY, Summary
from scoring.engine import Reason, Rules, resolve_rules
from scoring.engine.seating import MOST_PLAYERS

_CHUNK = 2000


def counted_games(club: Club) -> QuerySet[MatchGame]:
    """Forfeits, byes and night totals have no games, and a reset game is no longer counted."""
    return MatchGame.objects.filter(match__stage__competition__club=club, counted=True)


def rated_games(club: Club) -> Iterator[RatedGame]:
    """A game against a team known only by its name says nothing about anyone, and is left out."""
    links = counted_games(club)
    seated = _seated(links)
    rows = links.values_list(
        "pk", "date", "game__reason", _text("totals"), _text("winners"), _text("rules")
    )
    for key, day, reason, totals, winners, rules in rows.order_by().iterator(_CHUNK):
        scores, sides = _numbers(totals), seated.get(key, ())
        if len(sides) == len(scores) and all(sides):
            rule_set, scale = _scaled(rules)
            outright = _numbers(winners) if _ended_by_moon(rule_set, reason, scores) else ()
            yield RatedGame(day, sides, scores, scale, outright)


def played_games(links: QuerySet[MatchGame]) -> list[PlayedGame]:
    """In the order of play. A sheet that the worker has yet to summarise is read on the spot."""
    seated = _seated(links)
    # Sorted here, because a database would sort the summaries along with the keys.
    rows = sorted(
        links.order_by().values_list(
            *(
                "date",
                "match_id",
                "number",
                "pk",
                "game__reason",
                _text("totals"),
                _text("winners"),
            ),
            *("game__summary__hands", "game__summary__comeback", "game__totals_only"),
            *("game__summary__version", "game__version"),
        )
    )
    stale = [key for _, _, _, key, *_, slip, stamp, now in rows if not slip and stamp != now]
    fresh = {link.pk: summary for link, summary in summaries_of(stale)}

    games = []
    for day, _, _, key, reason, totals, winners, hands, comeback, totals_only, _, _ in rows:
        scores, sides = _numbers(totals), seated.get(key, ())
        sides += ((),) * (len(scores) - len(sides))
        results = results_of(len(scores), _numbers(winners), reason)
        summary = TOTALS_ONLY if totals_only else fresh.get(key) or Summary(hands, comeback)
        games.append(PlayedGame(key, day, sides, scores, results, summary))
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


def _ended_by_moon(rules: Rules, reason: str, totals: tuple[int, ...]) -> bool:
    """A made moon that wins, or a failed one that hands the game to the only other side."""
    if reason == Reason.BUST and len(totals) == 2:
        return rules.lose_at is None or min(totals) > rules.lose_at
    return reason == Reason.MOON


def _text(field: str) -> Cast:
    return Cast(f"game__{field}", TextField())


@lru_cache(maxsize=4096)
def _numbers(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))


@lru_cache(maxsize=64)
def _scaled(text: str) -> tuple[Rules, Scale]:
    rules = resolve_rules(json.loads(text))
    return rules, scale_of(rules)
