from itertools import product

import pytest

from scoring.engine import PRESETS
from scoring.engine.awards import can_be_taken


@pytest.mark.parametrize("key", ["four-point", "nine-point", "pedro", "nine-five", "juniper"])
@pytest.mark.parametrize("sides", [2, 3])
def test_counts_are_accepted_exactly_when_some_award_gives_them(key, sides):
    rules = PRESETS[key].rules
    reachable = {(0,) * sides}
    for point in rules.points:
        reachable = (reachable if point.optional else set()) | {
            tuple(count + point.value * (side == taker) for side, count in enumerate(taken))
            for taken in reachable
            for taker in range(sides)
        }

    every = product(range(-1, rules.top_bid + 2), repeat=sides)

    assert {taken for taken in every if can_be_taken(rules, taken)} == reachable
