"""A typed division is the one of that name, so that nobody is left in one with no matches."""

import pytest

from leagues.competitions.services.entries import add_entries, set_divisions
from leagues.core.rosters import Roster
from tests.cast import DESK, pairs, scheduled, start
from tests.reading import words
from tests.tabs import Tab


@pytest.fixture
def stage(club):
    stage = start(club, names=pairs(4)).stages.get()
    typed = zip(stage.competition.entries.all(), ("East", "east", "West", "WEST "), strict=True)
    set_divisions(stage, dict(typed), by=DESK)
    return scheduled(stage.competition).stages.get()


def divisions(stage):
    return list(stage.places.order_by("entry__number").values_list("pool", flat=True))


def test_capitals_make_no_new_division(stage):
    [late] = add_entries(stage.competition, [Roster(("Ivy", "Jon"), division="west")], by=DESK)
    set_divisions(stage, {stage.competition.entries.get(number=1): "wesT"}, by=DESK)

    assert divisions(stage) == ["West", "East", "West", "West", "West"]
    assert late.sides.count() == 3


def test_a_whole_division_can_be_respelt(stage):
    set_divisions(stage, dict.fromkeys(stage.competition.entries.all()[:2], "EAST"), by=DESK)

    assert divisions(stage) == ["EAST", "EAST", "West", "West"]


def test_one_pair_is_not_put_alone_in_a_mistyped_division(desk, stage):
    page = Tab(desk, stage.competition.url("manage-entries"))

    page = page.send("names", names="Ivy & Jon", division="Esat")

    assert "There is no division called Esat. Type East or West" in words(page.response)
    page.send("names", names="Ivy & Jon\nKay & Lou", division="North").agreed()
    assert divisions(stage)[4:] == ["North", "North"]
