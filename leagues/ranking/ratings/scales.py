"""The typical length and margin of a game, from its rules alone, so no result can move them."""

from math import sqrt

from leagues.ranking.ratings.games import Scale
from scoring.engine import Rules

_SWING = 0.8
"""How far one hand typically moves the margin, as a share of its points: 3.2 in four-point."""

_SWING_WITHOUT_BIDS = 0.45
"""Nobody can be set, so a hand moves the margin less."""

_SWING_WITH_CALLED_PARTNERS = 0.6
"""Any two players are often on the same side, and then a hand leaves their margin alone."""

_PACE = 1 / 2.4
"""The leader's share of each hand's points, after sets: 6 hands to 11 and 12 hands to 21."""

_HANDS_AGAINST_THE_CLOCK = 8


def scale_of(rules: Rules) -> Scale:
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
