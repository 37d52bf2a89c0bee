from collections import Counter
from random import Random

import pytest

from scoring.engine import PRESETS, Reason, Refusal, judge_final, resolve_rules, score
from tests.scoring.engine.house_rules import random_rules, wild_game

THEN_BIDDER = {"going_out": "high_score_then_bidder"}


def check_finals(rule_sets, chance):
    """Each finished game, retold by its totals alone, is accepted with the same winners."""
    endings = Counter()
    for rules in rule_sets:
        if (board := wild_game(rules, chance)) is None:
            continue
        totals, winners = list(board.totals), list(board.outcome.winners)
        document = {"rules": rules, "sides": board.sides, "final": totals}
        document["time"] = board.time_called
        if winners != [side for side, total in enumerate(totals) if total == max(totals)]:
            document["winner"] = winners[0] if len(winners) == 1 else winners

        assert score(document)["winners"] == winners, document
        endings[board.outcome.reason] += 1
    return endings


@pytest.mark.parametrize("key", PRESETS)
def test_every_final_score_of_a_preset_is_accepted(key):
    assert check_finals([PRESETS[key].rules] * 40, Random(key)).total() > 20


@pytest.mark.parametrize("games", [2_500, pytest.param(20_000, marks=pytest.mark.soak)])
def test_every_final_score_under_random_house_rules_is_accepted(games):
    chance = Random(games)

    endings = check_finals((random_rules(chance) for _ in range(games)), chance)

    assert min(endings[reason] for reason in set(Reason) - {Reason.NO_SCORE}) > games / 100


@pytest.mark.parametrize(
    ("options", "totals", "more", "winners", "reason"),
    [
        ({}, [14, -20], {}, (0,), "target"),
        ({}, [7, 7], {"time": True}, (0, 1), "time"),
        ({"target": None}, [3, 9], {}, (1,), "time"),
        ({"going_out": "high_score"}, [19, 11], {}, (0,), "target"),
        ({"going_out": "bidder_only"}, [40, 11], {"winner": 1}, (1,), "target"),
        ({"win_by": 2}, [25, 23], {}, (0,), "target"),
        ({"lose_at": -11}, [-12, 2], {}, (1,), "bust"),
        ({"lose_on_sets": 3}, [6, 2], {}, (0,), "bust"),
        ({"lose_on_sets": 3}, [8, 2], {"winner": 1}, (1,), "bust"),
        ({"lose_on_sets": 3}, [8, 2, 2], {"winner": [1, 2]}, (1, 2), "bust"),
        ({"lose_on_sets": 3}, [11, 2], {}, (0,), "target"),
        ({"going_out": "high_score_then_bidder"}, [12, 12], {"winner": 1}, (1,), "target"),
        ({"sweep": "wins"}, [4, 9], {"winner": 0}, (0,), "moon"),
        ({"moon": {"failed": "lose"}}, [6, 2], {"winner": 1}, (1,), "bust"),
        ({"target": None, "hands": 2, "on_tie": "extra_hand"}, [9, 6], {}, (0,), "hands"),
    ],
)
def test_the_ending_is_worked_out_from_the_totals(options, totals, more, winners, reason):
    outcome = judge_final(resolve_rules("four-point", options), totals, **more)

    assert (outcome.winners, outcome.reason) == (winners, reason)


@pytest.mark.parametrize(
    ("options", "totals", "more", "code", "words"),
    [
        ({}, [9, 7], {}, "impossible_score", "Nobody has reached 11"),
        ({}, [7, 7], {}, "impossible_score", "Nobody has reached 11"),
        ({}, [15, 12], {}, "impossible_score", "over before anybody reached 15"),
        ({}, [15, 3, 2], {}, "impossible_score", "over before anybody reached 15"),
        ({}, [11, 7], {"winner": 1}, "impossible_score", "with 7 cannot have won"),
        ({}, [9, 7], {"winner": 1, "time": True}, "impossible_score", "with 7 cannot have won"),
        ({}, [7, 7], {"winner": 1, "time": True}, "impossible_score", "are a draw"),
        ({}, [12, 12], {"time": True}, "winner_needed", "level at 12"),
        ({}, [11, 7], {"winner": 2}, "malformed", "numbered 0 to 1"),
        ({}, [11, -(10**9)], {}, "impossible_score", "100,000"),
        ({"lose_on_sets": 3}, [4, 4], {}, "winner_needed", "level at 4"),
        ({"lose_on_sets": 3}, [10, 9], {}, "impossible_score", "Nobody has reached 11"),
        ({"lose_on_sets": 3}, [11, 2], {"winner": 1}, "impossible_score", "cannot have won"),
        ({"lose_on_sets": 3}, [6, 4, 2], {"winner": 2}, "impossible_score", "cannot have won"),
        ({"lose_on_sets": 3, "hands": 2}, [4, 2], {"winner": 1}, "impossible_score", "cannot"),
        (THEN_BIDDER, [12, 12], {}, "winner_needed", "level at 12"),
        (THEN_BIDDER, [11, 12], {"winner": 0}, "impossible_score", "cannot have won"),
        (THEN_BIDDER, [19, 11], {}, "impossible_score", "over before"),
        ({"floor": 0}, [11, -1], {}, "impossible_score", "below 0"),
        ({"win_by": 2}, [11, 10], {}, "impossible_score", "2 ahead"),
        ({"win_by": 2}, [30, 3], {}, "impossible_score", "over before"),
        ({"going_out": "high_score"}, [11, 12], {"winner": 0}, "impossible_score", "cannot have"),
        ({"on_tie": "extra_hand"}, [7, 7], {"time": True}, "winner_needed", "level at 7"),
        ({"target": None, "hands": 2}, [5, 4], {}, "impossible_score", "at most 8 points"),
    ],
)
def test_a_score_that_cannot_be_is_refused_with_its_reason(options, totals, more, code, words):
    with pytest.raises(Refusal, match=words) as refused:
        judge_final(resolve_rules("four-point", options), totals, **more)

    assert (refused.value.code, refused.value.hand) == (code, None)
