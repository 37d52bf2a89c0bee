"""What a finished game says about the people who played it."""

from datetime import date
from functools import lru_cache
from math import sqrt
from statistics import fmean
from typing import NamedTuple

MARGIN_CAP = 2.5
"""In typical margins. A slip that turns 11 into 110 then counts as one heavy win."""

Side = tuple[int, ...]


class Scale(NamedTuple):
    """How long and how lopsided games are under one rule set, between even sides."""

    hands: float
    margin: float


class RatedGame(NamedTuple):
    """A finished game. `outright` lists the sides that won by a moon, whatever the score."""

    date: date
    sides: tuple[Side, ...]
    scores: tuple[int, ...]
    scale: Scale
    outright: tuple[int, ...] = ()


@lru_cache(maxsize=4096)
def leads(scores: tuple[int, ...], scale: Scale, outright: tuple[int, ...]) -> tuple[float, ...]:
    """How much stronger than the table's average each side looked, in this one game.

    It is the mean of the side's margins over every side, each of them capped.
    """

    def margin(side: int, other: int) -> float:
        if (side in outright) != (other in outright):
            return MARGIN_CAP if side in outright else -MARGIN_CAP
        return max(-MARGIN_CAP, min(MARGIN_CAP, (scores[side] - scores[other]) / scale.margin))

    sides = range(len(scores))
    return tuple(
        fmean(margin(side, other) for other in sides) / sqrt(scale.hands) for side in sides
    )
