"""The usual time and place, what overrides them, and where they show."""

import re
from datetime import date, time, timedelta

import pytest

from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.nights import call_off, describe_night, finish_night
from leagues.core.night_details import About, about, when_and_where
from leagues.core.rosters import Roster
from leagues.matches.services.results import postpone_match
from leagues.models import Club
from leagues.notices.services import describe, describe_match
from tests.cast import DESK, FIRST_NIGHT, entry, meeting, scheduled, start
from tests.leagues.scores import play_round
from tests.reading import words
from tests.tabs import Tab

WINTER = "/api/v1/clubs/elks/competitions/winter/"
SECOND_NIGHT = date(2026, 1, 13)
USUAL = About("All <b>welcome", "Olive, 555-0100", time(19), "The Elks Hall")


@pytest.fixture(autouse=True)
def _usual(set_day, club):
    set_day(FIRST_NIGHT - timedelta(days=1))
    describe(club, USUAL, by=DESK)


def test_the_time_and_the_place_each_come_from_the_nearest_that_gives_one(league):
    match = meeting(league, "Ann & Cal", "Gus & Hal")

    def told():
        return when_and_where(league, FIRST_NIGHT, match).in_words

    assert told() == "7:00 p.m. · The Elks Hall"
    describe(league, About("", "", None, "The Legion"), by=DESK)
    assert told() == "7:00 p.m. · The Legion"
    describe_night(league, FIRST_NIGHT, starts_at=time(0), place="", notice="", by=DESK)
    assert told() == "12:00 a.m. · The Legion"
    describe_match(match, starts_at=None, place="Joe’s", by=DESK)
    assert told() == "12:00 a.m. · Joe’s"
    assert when_and_where(league, SECOND_NIGHT).in_words == "7:00 p.m. · The Legion"
    assert about(copy_competition(league, "Spring", by=DESK)) == USUAL._replace(place="The Legion")


def test_they_show_on_the_public_pages_my_night_and_paper(league, desk, client):
    match, ann = meeting(league, "Ann & Cal", "Gus & Hal"), entry(league, "Ann & Cal")
    Tab(desk, league.url("match-when-and-where", 1, match.number)).send("place", place="<i>Joe’s")
    desk.logout()

    def missing(text, *routes):
        return [route for route in routes if text not in words(client.get(league.url(*route)))]

    own = [["schedule"], ["print-schedule"], ["print-seating"], ["entry", ann.number]]
    assert missing("<i>Joe’s", *own, ["match", 1, match.number]) == []
    assert missing("7:00 p.m. · The Elks Hall", *own, ["competition"], ["print-standings"]) == []
    assert missing("Olive, 555-0100", ["competition"], ["entry", 1], ["print-schedule"]) == []
    assert "7:00 p.m. · <i>Joe’s" in words(client.get(league.url("entry", ann.number)))
    assert "All <b>welcome" in words(client.get("/c/elks/"))


def test_a_hosted_match_keeps_its_place_through_a_late_entry_and_a_night_off(league):
    describe_match(meeting(league, "Ann & Cal", "Bea & Dov"), starts_at=None, place="J", by=DESK)

    add_entries(league, [Roster(("Ida", "Jon")), Roster(("Kay", "Lou"))], by=DESK)
    call_off(league.nights.first(), by=DESK)

    hosted = league.stages.get().matches.filter(own_place="J")
    assert list(hosted) == [meeting(league, "Ann & Cal", "Bea & Dov")]


@pytest.mark.parametrize("of_the_club", [True, False])
def test_a_new_usual_place_leaves_past_nights_where_they_were(league, set_day, of_the_club):
    set_day(SECOND_NIGHT)

    describe(league.club if of_the_club else league, USUAL._replace(place="New"), by=DESK)

    places = [when_and_where(league, day).place for day in (FIRST_NIGHT, SECOND_NIGHT)]
    assert places == ["The Elks Hall", "New"]


def test_the_api_changes_only_what_it_is_sent(league, api_as, owner):
    api, address = api_as(owner), f"{WINTER}stages/1/matches/1/when-and-where/"

    club = api.patch("/api/v1/clubs/elks/about/", {"starts_at": "18:30"}, format="json").json()
    api.patch(f"{WINTER}about/", {"place": "The Legion"}, format="json")
    api.patch(address, {"starts_at": "20:00"}, format="json")

    assert club == USUAL._asdict() | {"starts_at": "18:30"}
    assert api.get(address).json() == {
        "date": "2026-01-06",
        "starts_at": "20:00",
        "place": "The Legion",
        "own": {"starts_at": "20:00", "place": ""},
    }


@pytest.mark.parametrize("template", ["weekly-league", "open-tournament", "knockout"])
def test_before_the_draw_the_page_is_an_invitation(club, desk, template):
    event = start(club, template)
    Tab(desk, event.url("night-details", FIRST_NIGHT)).send("place")
    desk.logout()

    page = desk.get(event.get_absolute_url())

    assert "Tuesday, January 6, 2026 7:00 p.m. · The Elks Hall All <b>welcome" in words(page)
    assert "Who is playing 4 Ann & Cal" in words(page)
    assert "<table" not in page.text


def test_the_draw_turns_it_into_the_standings(club, client):
    assert "<table" in client.get(scheduled(start(club)).get_absolute_url()).text


def preview(client, league):
    page = client.get(league.get_absolute_url(), {"key": league.club.link_key}).text
    return " ".join(line for line in page.splitlines() if "og:" in line)


def test_a_link_preview_says_when_and_where_unless_the_club_is_private(league, client):
    told = "Tuesday, January 6 · 7:00 p.m. · The Elks Hall · All &lt;b&gt;welcome"
    assert told in preview(client, league)
    call_off(league.nights.first(), "Snow", by=DESK)
    assert "Tuesday, January 6 is called off: Snow" in preview(client, league)

    Club.objects.update(visibility=Club.Visibility.LINK)

    assert re.findall('content="(.*?)"', preview(client, league)) == ["Winter", "Elks"]


def test_once_tonight_is_finished_the_next_night_is_everyones_next(league, desk, set_day):
    set_day(FIRST_NIGHT)
    postpone_match(meeting(league, "Ann & Cal", "Bea & Dov"), date(2026, 1, 8), by=DESK)
    play_round(league.stages.get(), 1)

    finish_night(league.nights.first(), by=DESK)
    describe(league, USUAL._replace(place="New"), by=DESK)

    assert "Tuesday, January 13 · 7:00 p.m. · New" in preview(desk, league)
    assert desk.get(league.url("manage-messages")).context["night"].date == SECOND_NIGHT
    assert when_and_where(league, FIRST_NIGHT).place == "The Elks Hall"
