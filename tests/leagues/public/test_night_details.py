"""A night's time, place and notice."""

from datetime import UTC, datetime, timedelta

import pytest
from icalendar import Calendar

from leagues.competitions.services.schedule import move_round
from leagues.matches.services.rounds import discard_empty_nights
from tests.cast import DESK, FIRST_NIGHT, start
from tests.leagues.nights.scenes import people
from tests.reading import words
from tests.tabs import Tab

NIGHTS = "/api/v1/clubs/elks/competitions/winter/nights/"
DETAILS = {"starts_at": "18:30", "place": "The Legion", "notice": "Bring <b>cake"}


@pytest.fixture(autouse=True)
def _the_day_before(set_day):
    set_day(FIRST_NIGHT - timedelta(days=1))


def pages_showing(client, competition):
    client.cookies["me-elks"] = f"player-{competition.entries.first().players[0].stable_id}"
    pages = [competition.url(*route) for route in (["schedule"], ["entry", 1], ["competition"])]
    told = "6:30 p.m. · The Legion Bring <b>cake"
    return [told in words(page) and "<b>cake" not in page.text for page in map(client.get, pages)]


def events(client, competition):
    return Calendar.from_ical(client.get(competition.url("calendar")).content).walk("VEVENT")


def test_what_the_organiser_types_reaches_the_schedule_my_night_and_the_calendar(league, desk):
    league.club.time_zone = "America/Chicago"
    league.club.save()
    uid = events(desk, league)[0]["uid"]

    Tab(desk, league.url("night-details", FIRST_NIGHT)).send("place", **DETAILS)

    assert pages_showing(desk, league) == [True] * 3
    first, second, _ = events(desk, league)
    assert (first["uid"], first["location"], second["location"]) == (uid, "The Legion", "Elks")
    assert first["dtstart"].dt == datetime(2026, 1, 7, 0, 30, tzinfo=UTC)
    assert first["description"].startswith("Bring <b>cake\nRound 1")


def test_the_api_changes_only_what_it_is_sent_and_only_on_a_night(league, api_as, owner):
    api, address = api_as(owner), f"{NIGHTS}{FIRST_NIGHT}/"
    api.patch(address, DETAILS, format="json")

    changed = api.patch(address, {"notice": ""}, format="json").json()

    assert changed.items() >= (DETAILS | {"notice": "", "state": "to_come"}).items()
    assert api.get(NIGHTS).json()["results"][0] == changed
    assert api.patch(address, {"starts_at": "25:00"}, format="json").status_code == 400
    assert api.patch(f"{NIGHTS}2026-01-07/", DETAILS, format="json").status_code == 404
    move_round(league.stages.get().rounds.first(), FIRST_NIGHT + timedelta(days=1), by=DESK)
    assert "Legion" not in api.get(league.url("schedule")).text


def test_a_night_that_is_drawn_on_the_day_can_be_announced_ahead(club, desk):
    social = start(club, "social-night", people(4))
    chosen = desk.get(social.url("manage-nights"), {"day": FIRST_NIGHT})
    assert not social.nights.exists()

    Tab(desk, chosen.url).send("place", **DETAILS)
    discard_empty_nights(social)

    assert pages_showing(desk, social) == [True] * 3
    assert [event["location"] for event in events(desk, social)] == ["The Legion"]
