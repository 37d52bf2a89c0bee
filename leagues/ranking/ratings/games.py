"""What a finished game says about the people who played it."""

from collections.abc import Iterator
from datetime import date
from itertools import combinations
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


class Comparison(NamedTuple):
    """One noisy reading of how much stronger `first` is than `second`."""

    first: Side
    second: Side
    gap: float
    precision: float


def comparisons(game: RatedGame) -> Iterator[Comparison]:
    """Compare each side of the game with each other side.

    Every pair of k sides at a weight of 2 / k gives the same normal equations as the k - 1
    orthonormal contrasts of their scores, and leaves each margin in view to be capped.
    """
    hands, typical = game.scale
    precision = hands * 2 / len(game.sides)
    # Sorted, so that the order of the seats cannot reach even the last bit of a rating.
    sides = sorted((tuple(sorted(side)), number) for number, side in enumerate(game.sides))
    for (first, i), (second, j) in combinations(sides, 2):
        if (i in game.outright) != (j in game.outright):
            margin = MARGIN_CAP if i in game.outright else -MARGIN_CAP
        else:
            margin = (game.scores[i] - game.scores[j]) / typical
            margin = max(-MARGIN_CAP, min(MARGIN_CAP, margin))
        yield Comparison(first, second, margin / hands**0.5, precision)
