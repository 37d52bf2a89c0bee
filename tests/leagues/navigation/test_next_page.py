import re
from datetime import timedelta

import pytest
from django.test import Client

from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.nights import call_off
from leagues.matches.services.rounds import open_round
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Competition
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.conftest import PASSWORD


def lands_on(desk):
    return desk.get("/start/", follow=True).request["PATH_INFO"]


def next_step(desk, url):
    step = re.search(r'aria-current="step">(.*?)</li>', desk.get(url).text, re.DOTALL)
    return step and re.sub("<.*?>", "", step[1]).strip()


def play(league):
    open_round(league.stages.get().rounds.first(), by=DESK)


@pytest.mark.parametrize(("query", "page"), [("", "/clubs/new/"), ("?next=/account/", "/account/")])
def test_signing_in_with_no_club_leads_to_starting_one_unless_a_page_was_asked_for(
    owner, query, page
):
    typed = {"username": owner.email, "password": PASSWORD}

    answer = Client().post(f"/account/sign-in/{query}", typed, follow=True)

    assert answer.request["PATH_INFO"] == page


def test_a_new_league_is_led_to_its_first_night(desk, club, set_day):
    set_day(FIRST_NIGHT - timedelta(days=3))

    def now():
        return (page := lands_on(desk)).removeprefix("/c/elks/"), next_step(desk, page)

    assert now() == ("manage/new/", "Choose a league or event")
    empty = start(club, names=(), name="Empty")
    assert now() == ("empty/manage/entries/", "Enter who plays")
    league = start(club)
    assert now() == ("winter/manage/schedule/", "Draw the schedule")
    scheduled(league)
    assert now() == ("manage/competitions/", "Print for the tables, and play")
    set_day(FIRST_NIGHT)
    assert now() == ("winter/manage/", None)
    play(league)
    set_day(FIRST_NIGHT + timedelta(days=3))
    assert now() == ("winter/manage/", None)
    assert next_step(desk, empty.url("manage-entries")) is None


def test_a_league_is_not_sent_to_print_while_sign_ups_can_change_its_schedule(desk, club, set_day):
    set_day(FIRST_NIGHT - timedelta(days=3))
    league = scheduled(start(club))
    club.competitions.update(sign_up_open=True)

    assert lands_on(desk) == league.url("sign-ups")
    assert next_step(desk, league.url("manage-schedule")) == "Take sign-ups, then close them"


def test_a_tournament_plans_its_day_and_prints_no_schedule(desk, club):
    cup = start(club, "knockout")
    assert lands_on(desk) == cup.url("plan-day")

    set_table_count(cup, 2, by=DESK)

    page = desk.get(lands_on(desk)).text
    assert "Print the table cards" in page
    assert "Print the schedule" not in page


def test_tonights_competition_comes_first_until_five_in_the_morning(desk, club, league, set_day):
    play(league)
    other = scheduled(start(club, name="Wednesdays"), FIRST_NIGHT + timedelta(days=1))
    start(club, names=(), name="Next year")

    set_day(FIRST_NIGHT + timedelta(days=1), hour=2)
    assert lands_on(desk) == league.url("manage")
    set_day(FIRST_NIGHT + timedelta(days=1))
    assert lands_on(desk) == other.url("manage")
    call_off(other.nights.first(), by=DESK)
    assert lands_on(desk) == league.url("manage")


def test_with_every_season_over_the_next_is_offered_without_a_checklist(desk, club, league):
    Competition.objects.update(archived=True)

    assert lands_on(desk) == club.url("choose-template")
    assert next_step(desk, lands_on(desk)) is None


def test_of_several_clubs_only_one_that_plays_tonight_is_opened(desk, owner, league, set_day):
    moose = create_club("Moose", owner=owner)

    set_day(FIRST_NIGHT)
    assert lands_on(desk) == league.url("manage")
    set_day(FIRST_NIGHT + timedelta(days=1))
    assert lands_on(desk) == "/clubs/"
    assert moose.url("club-start") in desk.get("/clubs/").text
