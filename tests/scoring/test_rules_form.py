from random import Random

import pytest

from scoring.engine import PRESETS, Moon, resolve_rules
from scoring.rules_form import HouseRulesForm
from tests.scoring.engine.house_rules import random_rules

FOUR_POINT = PRESETS["four-point"].rules


def answers(rules, **changes):
    """What a browser sends for the form as it is first shown, with these changes."""
    shown = {field.name: field.value() for field in HouseRulesForm(rules=rules)} | changes
    return {
        name: value for name, value in shown.items() if value is not None and value is not False
    }


def sent(rules=FOUR_POINT, **changes):
    return HouseRulesForm(answers(rules, **changes), rules=rules)


def test_a_form_sent_untouched_gives_the_rules_it_started_from():
    chance = Random(1)
    own = resolve_rules("smudge", {"points": [{"key": "high"}, {"key": "house_1", "label": "Cat"}]})
    for rules in (*(p.rules for p in PRESETS.values()), own, *map(random_rules, [chance] * 30)):
        form = sent(rules)

        assert form.is_valid(), form.errors
        assert form.rules == rules


def test_any_preset_can_be_made_from_any_other():
    for preset in PRESETS.values():
        form = HouseRulesForm(answers(preset.rules), rules=FOUR_POINT)

        assert form.is_valid()
        assert form.rules == preset.rules


def test_every_field_is_on_the_page_once():
    form = HouseRulesForm(rules=FOUR_POINT)
    page = str(form)

    for field in form:
        assert page.count(f'name="{field.name}"') == len(field.subwidgets)


def test_points_can_be_added_renamed_and_moved():
    form = sent(
        point_jack_label="Knave",
        point_game_place=1,
        point_high_place=3,
        point_low_scored=False,
        point_house_1_scored=True,
        point_house_1_label="Last trick",
        point_house_1_value=2,
    )

    assert form.is_valid()
    points = [(point.label, point.value) for point in form.rules.points]
    assert points == [("Game", 1), ("Knave", 1), ("High", 1), ("Last trick", 2)]


def test_a_moon_can_be_given_in_points():
    form = sent(moon=True, moon_made="points", moon_made_points=9, moon_failed="lose")

    assert form.is_valid()
    assert form.rules.moon == Moon(made=9, failed="lose")


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"min_bid": 5}, "min_bid", "more than the 4"),
        ({"floor": 0, "lose_at": -11}, "lose_at", "nobody could reach it"),
        ({"moon": True, "moon_made": "points"}, "moon_made_points", "how many points"),
        ({"moon_name": "a\tb"}, "moon_name", "a tab"),
        ({"point_low_label": "a\tb"}, "point_high_scored", "a tab"),
        ({"point_low_value": 0}, "point_low_value", "1"),
        ({"point_joker_scored": True, "point_low_joker_scored": True}, "point_high_scored", "both"),
        (
            {f"point_{point.key}_scored": False for point in FOUR_POINT.points},
            "point_high_scored",
            "at least one point",
        ),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_unfolded(changes, field, words):
    form = sent(**changes)

    assert list(form.errors) == [field]
    assert words in form.errors[field][0]
    assert str(form).count("<details open>") == (field != "min_bid")


def test_odd_rules_are_valid_and_warned_of():
    form = sent(target=None)

    assert form.is_valid()
    assert "until time is called" in str(form)
