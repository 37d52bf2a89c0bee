import pytest

from scoring.engine import PRESETS, Moon, Rules, resolve_rules
from scoring.engine.oddities import oddities
from scoring.engine.rulebook import in_words, summary
from tests.scoring.engine.house_rules import CHOICES, MOON_CHOICES

MOON = {"made": 15, "failed": 15}


def words(preset, **options):
    return " ".join(in_words(resolve_rules(preset, options)))


def test_every_field_is_among_those_tried_below():
    assert {*CHOICES, "points", "moon", "moon_name"} == set(Rules.model_fields)
    assert set(MOON_CHOICES) == set(Moon.model_fields)


@pytest.mark.parametrize("field", CHOICES)
def test_each_value_of_a_field_reads_differently(field):
    sheets = {words("contway", **{"floor": None, field: value}) for value in CHOICES[field]}

    assert len(sheets) == len(CHOICES[field])


@pytest.mark.parametrize("field", MOON_CHOICES)
def test_each_kind_of_moon_reads_differently(field):
    sheets = {words("contway", moon={**MOON, field: value}) for value in MOON_CHOICES[field]}

    assert len(sheets) == len(MOON_CHOICES[field])


@pytest.mark.parametrize(
    ("preset", "sentence"),
    [
        ("four-point", "Deal 6 cards each, from a pack of 52. That serves up to 8 players."),
        ("four-point", "A bid of 4 is called smudge."),
        ("four-point", "For capturing the lowest trump in play."),
        ("auction", "Bids may be raised again"),
        ("smudge", "the dealer may take it by matching"),
        ("smudge", "The smudge scores 5 if it is made, and costs 5 if it fails."),
        ("contway", "52 and one joker"),
        ("contway", "Any trump may be thrown"),
        ("ten-point", "Deal 9 cards each, from a pack of 52 and both jokers."),
        ("ten-point", "The bidder draws last, takes the rest of the pack"),
        ("ten-point", "never bury a card that scores"),
        ("ten-point", "For holding the two of trumps, whoever captures it."),
        ("juniper", "throw 2 cards to keep six. There is no redraw."),
        ("seven-up", "The dealer turns up a card for trump."),
    ],
)
def test_a_preset_says_what_sets_it_apart(preset, sentence):
    assert sentence in words(preset)


def test_the_summary_fits_on_a_line():
    assert summary(PRESETS["pedro"].rules) == "14 points a hand · bids from 7 · to 62"


def test_no_preset_is_odd():
    assert [key for key, preset in PRESETS.items() if oddities(preset.rules)] == []


@pytest.mark.parametrize(
    ("preset", "options", "warning"),
    [
        ("four-point", {"moon": {"made": 3}}, "scores 3, less than the 4"),
        ("four-point", {"target": None}, "until time is called"),
        ("four-point", {"target": None, "hands": 8, "win_by": 2}, "lead never applies"),
        ("four-point", {"target": 4}, "can reach 4 by itself"),
        ("four-point", {"lose_at": -2}, "A set on the first hand"),
        ("four-point", {"points": [{"key": "high"}, {"key": "game"}]}, "a tied count"),
        ("ten-point", {"redraw": "none"}, "a card can be out of play"),
        ("ten-point", {"moon": {}}, "which outbids it, cannot"),
        ("contway", {"moon": {"in_the_hole": "to_zero"}}, "from the hole never applies"),
        ("four-point", {"jokers_rank": "lowest"}, "their rank never applies"),
        ("four-point", {"lose_on_sets": 3, "hands": 2}, "too few hands"),
        ("seven-up", {"lose_on_sets": 3}, "nobody is set"),
        ("seven-up", {"sweep": "wins"}, "never wins at once"),
    ],
)
def test_what_is_legal_but_odd_earns_one_warning(preset, options, warning):
    [found] = oddities(resolve_rules(preset, options))

    assert warning in found
