from itertools import combinations
from math import sqrt
from statistics import fmean

import pytest

from leagues.ranking.ratings.games import scale_of
from scoring.engine import PRESETS, resolve_rules
from scoring.engine.simulation import simulate_game


@pytest.mark.parametrize(
    ("options", "hands"),
    [
        ({}, 6),
        ({"target": 21}, 12),
        ({"target": None, "hands": 4}, 4),
        ({"target": 21, "hands": 4}, 4),
        ({"target": 11, "hands": 40}, 6),
        ({"target": None}, 8),
        ({"target": 1}, 1),
    ],
)
def test_a_four_point_margin_is_3_2_times_the_root_of_its_hands(options, hands):
    scale = scale_of(resolve_rules("four-point", options))

    assert scale == pytest.approx((hands, 3.2 * sqrt(hands)))


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_the_typical_margin_is_near_that_of_simulated_games(preset):
    seats = range(preset.players_per_side)
    sides = [[f"{side}-{seat}" for seat in seats] for side in range(preset.sides)]
    games = [simulate_game(preset.rules, sides, seed) for seed in range(60)]

    margin = sqrt(fmean((a - b) ** 2 for game in games for a, b in combinations(game.totals, 2)))

    assert 2 / 3 < scale_of(preset.rules).margin / margin < 3 / 2
