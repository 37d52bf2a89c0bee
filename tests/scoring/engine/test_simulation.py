import json

import pytest

from scoring.engine import PRESETS, resolve_rules, score
from scoring.engine.simulation import simulate_game, simulate_lines
from tests.scoring.engine.tables import every_table, table

FOUR_POINT = PRESETS["four-point"].rules


@pytest.mark.parametrize("key", PRESETS)
def test_a_simulated_game_is_legal_and_finished_at_every_table(key):
    rules = PRESETS[key].rules
    for seed, sides in enumerate(every_table(rules)):
        hands = json.loads(json.dumps(simulate_lines(rules, sides, seed)))

        assert score({"rules": key, "sides": sides, "hands": hands})["finished"]


def test_a_seed_always_gives_the_same_game():
    games = [simulate_lines(FOUR_POINT, table(), seed) for seed in (1, 1, 2)]

    assert games[0] == games[1] != games[2]


def test_time_is_called_on_a_game_that_nothing_else_ends():
    board = simulate_game(resolve_rules("four-point", {"target": None}), table(), 1)

    assert board.outcome.reason == "time"


def test_better_players_win_more_often_but_not_always():
    skills = {"Ann": 1, "Cal": 1}
    games = [simulate_game(FOUR_POINT, table(), seed, skills=skills) for seed in range(300)]

    assert 170 < sum(game.outcome.winners == (0,) for game in games) < 250
