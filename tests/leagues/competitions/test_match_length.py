"""With several games in a match, the organiser says whether all of them are played."""

import re

import pytest

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.forms import NewCompetitionForm
from tests.cast import FIRST_NIGHT


def ticked(html):
    return re.findall(r'name="decided_by" value="(\w+)"[^>]* checked', html)


@pytest.mark.parametrize(
    ("template", "offered"),
    [("weekly-league", "games"), ("knockout", "best_of"), ("points-league", "points")],
)
def test_starting_asks_and_offers_the_usual_way(club, template, offered):
    form = NewCompetitionForm(None, club=club, template=TEMPLATES[template])

    assert ticked(str(form["decided_by"])) == [offered]


def test_a_league_started_on_the_page_plays_all_three(club, desk):
    page = club.url("new-competition", "weekly-league")
    [way] = ticked(desk.get(page).text)
    answers = {"name": "Spring", "entry_kind": "partnership", "rules": "four-point", "games": 3}
    dates = {"first_night": FIRST_NIGHT, "cycles": 1, "rounds_a_night": 1}

    desk.post(page, answers | dates | {"decided_by": way})

    settings = desk.get(club.competitions.get().url("manage-settings")).text
    assert "3 games a match, all played" in settings


def test_settings_offer_a_one_game_league_the_same(league, desk):
    assert ticked(desk.get(league.url("match-length", 1)).text) == ["games"]


@pytest.mark.parametrize(("given", "way"), [({}, "best_of"), ({"decided_by": "games"}, "games")])
def test_the_api_keeps_best_of_unless_told(club, api_as, owner, given, way):
    body = {"name": "Spring", "template": "weekly-league", "games": 3, **given}

    answer = api_as(owner).post("/api/v1/clubs/elks/competitions/", body, format="json")

    assert answer.json()["stages"][0]["decided_by"] == way
