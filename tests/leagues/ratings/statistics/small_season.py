"""Five games, few enough for every statistic to be worked out with a pencil."""

from datetime import date
from typing import NamedTuple

from scoring.engine import Rules, resolve_rules

FOUR_POINT = resolve_rules("four-point")
MOON_WINS = resolve_rules("four-point", {"moon": {"made": "win", "failed": "lose"}})
ONE_HAND_OF_TEN = resolve_rules("ten-point-trumps", {"target": None, "hands": 1})
FIRST, SECOND, THIRD = date(2025, 1, 3), date(2025, 1, 10), date(2025, 1, 17)


class Sheet(NamedTuple):
    date: date
    rules: Rules
    sides: list
    lines: tuple = ()
    final: tuple = ()


def hand(bidder, bid, trump, high, low, jack, game):
    points = {"high": high, "low": low, "jack": jack, "game": game}
    return {"bidder": bidder, "bid": bid, "trump": trump, "points": points}


SEASON = [
    Sheet(
        FIRST,
        FOUR_POINT,
        [["Ann", "Cal"], ["Bea", "Dov"]],
        lines=(
            hand("Ann", 3, "S", 0, 1, 0, 0),  # 3 to 1
            hand("Cal", 4, "H", 0, 1, 1, 0),  # -1 to 3
            hand("Bea", 2, "D", 1, 1, None, 1),  # -1 to 6
            hand("Ann", 4, "S", 0, 0, 0, 0),  # 3 to 6
            {"bidder": "Dov", "bid": 3, "taken": [2, 2]},  # 5 to 3
            hand("Ann", 2, "H", 0, 0, 1, 0),  # 8 to 4
            {"bidder": "Cal", "bid": 2, "trump": "C", "taken": [3, 1]},  # 11 to 5
        ),
    ),
    Sheet(FIRST, FOUR_POINT, [["Cal", "Ann"], ["Bea", "Dov"]], final=(12, 9)),
    Sheet(
        SECOND,
        MOON_WINS,
        [["Ann", "Bea"], ["Cal", "Dov"]],
        lines=(
            hand("Ann", 3, "S", 0, 1, 0, 1),  # -3 to 2
            hand("Dov", "moon", "H", 1, 1, 1, 1),  # -3 to 6
        ),
    ),
    Sheet(SECOND, FOUR_POINT, [["Ann"], ["Bea"], ["Eve"]], final=(11, 4, 7)),
    Sheet(
        THIRD,
        ONE_HAND_OF_TEN,
        [["Dov", "Ann"], ["Bea", "Cal"]],
        lines=({"bidder": "Ann", "bid": 6, "taken": [5, 5]},),  # -6 to 5
    ),
]
