"""What a finished game says about its players, scaled by the typical game under its rules."""

from datetime import date
from functools import lru_cache
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from scoring.engine import Rules

MARGIN_CAP = 2.5
"""In typical margins. A slip that turns 11 into 110 then counts as one heavy win."""

Side = tuple[int, ...]

_SWING = 0.8
"""How far one hand typically moves the margin, as a share of its points: 3.2 in four-point."""

_SWING_WITHOUT_BIDS = 0.45
"""Nobody can be set, so a hand moves the margin less."""

_SWING_WITH_CALLED_PARTNERS = 0.6
"""Any two players are often on the same side, and then a hand leaves their margin alone."""

_PACE = 1 / 2.4
"""The leader's share of each hand's points, after sets: 6 hands to 11 and 12 hands to 21."""

_HANDS_AGAINST_THE_CLOCK = 8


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


def scale_of(rules: Rules) -> Scale:
    """From the rules alone, so that no result can change it."""
    hands = _typical_hands(rules)
    return Scale(hands, _swing(rules) * rules.top_bid * sqrt(hands))


def _swing(rules: Rules) -> float:
    if rules.min_bid is None:
        return _SWING_WITHOUT_BIDS
    return _SWING_WITH_CALLED_PARTNERS if rules.partners == "called" else _SWING


def _typical_hands(rules: Rules) -> float:
    if rules.target is None:
        return rules.hands or _HANDS_AGAINST_THE_CLOCK
    to_target = max(1, (rules.target - 1) / (_PACE * rules.top_bid))
    return min(to_target, rules.hands or to_target)
