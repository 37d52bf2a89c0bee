import json
import pickle
from random import Random

import pytest

from scoring.engine import PRESETS, Moon, Refusal, resolve_rules
from tests.scoring.engine.house_rules import random_rules


def test_the_presets_have_their_well_known_totals():
    found = {k: (p.rules.top_bid, p.rules.min_bid, p.rules.target) for k, p in PRESETS.items()}

    assert found == {
        "four-point": (4, 2, 11),
        "auction": (4, 1, 11),
        "high-low-jack": (3, 1, 11),
        "smudge": (4, 2, 21),
        "five-point": (5, 2, 21),
        "contway": (6, 2, 11),
        "seven-point": (7, 4, 21),
        "nine-point": (9, 3, 31),
        "ten-point": (10, 2, 52),
        "ten-point-trumps": (10, 2, 52),
        "ten-point-31": (10, 4, 31),
        "oklahoma": (10, 1, 52),
        "juniper": (10, 2, 52),
        "call-partner": (10, 4, 42),
        "eleven-point": (11, 5, 52),
        "thirteen-point": (13, 5, 52),
        "smear": (10, 2, 52),
        "pedro": (14, 7, 62),
        "nine-five": (18, 9, 100),
        "seven-up": (6, None, 7),
    }


def test_rules_survive_json_and_pickling():
    chance = Random(1)
    for rules in (random_rules(chance) for _ in range(100)):
        copies = (
            resolve_rules(json.loads(json.dumps(rules.as_json()))),
            pickle.loads(pickle.dumps(rules)),
        )

        assert {rules, *copies} == {rules}


def test_an_option_replaces_a_whole_field_and_a_moon_is_filled_from_the_defaults():
    assert resolve_rules("smudge", {"moon": {"made": 7}}).moon == Moon(made=7, failed="target")


def test_new_points_bring_a_new_top_bid():
    points = [{"key": "high"}, {"key": "last_trick", "value": 2}]
    rules = resolve_rules("four-point", {"points": points})

    assert (rules.top_bid, rules.points[1].label) == (3, "Last trick")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": 21}, "“goal” is not a known field."),
        ({"target": 0}, "“target” must be 1 or more."),
        ({"target": "21"}, "“target” must be a whole number."),
        ({"floor": 1}, "“floor” must be 0 or less."),
        ({"low": "dealer"}, "“low” must be 'holder' or 'captor'."),
        ({"moon": {"made": "lose"}}, "“moon.made” must be a whole number or"),
        ({"points": []}, "“points” needs at least 1."),
        ({"points": [{"key": "high"}] * 2}, "High is on the list of points twice."),
        ({"points": [{"key": "joker"}, {"key": "low_joker"}]}, "not both"),
        ({"min_bid": 5}, "cannot be more than the 4"),
        ({"moon": {}, "target": None}, "has no target"),
        ({"floor": -5, "lose_at": -6}, "nobody could reach it"),
        ({"going_out": "count_in_order", "win_by": 2}, "no lead can be needed"),
        ({"partners": "called", "going_out": "count_in_order"}, "no order can part them"),
        ({"partners": "called", "win_by": 2}, "winning lead cannot"),
        ({"partners": "called", "all_pass": "play"}, "needs a bidder"),
        ({"partners": "called", "min_bid": None}, "no bidder to call"),
        ({"going_out": "bidder_only", "min_bid": None}, "nobody could go out"),
        ({"moon": {}, "min_bid": None}, "A moon is a bid"),
        ([21], "The options are an object"),
    ],
)
def test_bad_and_contradictory_rules_are_refused(options, message):
    with pytest.raises(Refusal) as refused:
        resolve_rules("four-point", options)

    assert refused.value.code == "bad_rules"
    assert message in refused.value.message
