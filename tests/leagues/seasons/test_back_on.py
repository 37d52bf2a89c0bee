"""Putting a night back on takes back what calling it off did."""

from datetime import timedelta

import pytest

from leagues.competitions.services.nights import call_off, put_back_on
from leagues.competitions.services.schedule import move_round
from leagues.matches.services.results import postpone_match
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.reading import words
from tests.tabs import Tab


def week(number, days=0):
    return FIRST_NIGHT + timedelta(weeks=number, days=days)


@pytest.fixture
def season(club, set_day):
    set_day(FIRST_NIGHT)
    return lambda **plan: scheduled(start(club, names=pairs(6)), **plan).stages.get()


def dates(stage):
    return list(stage.matches.order_by("pk").values_list("pk", "round__night__date", "night__date"))


def night(stage, day):
    return stage.competition.nights.get(date=day)


def postpone(stage, round_, day):
    postpone_match(match := stage.matches.filter(round__number=round_).first(), day, by=DESK)
    return match


ARRANGEMENTS = {
    "as drawn": (lambda stage: None, week(1)),
    "the last night": (lambda stage: None, week(4)),
    "a match put off to it": (lambda stage: postpone(stage, 1, week(1)), week(1)),
    "a match put off from it": (lambda stage: postpone(stage, 2, week(2)), week(1)),
    "one match's own night": (lambda stage: postpone(stage, 1, week(0, 3)), week(0, 3)),
    "another weekday": (
        lambda stage: move_round(stage.rounds.all()[1], week(1, 2), by=DESK),
        week(1, 2),
    ),
    "two rounds": (lambda stage: move_round(stage.rounds.all()[2], week(1), by=DESK), week(1)),
}


@pytest.mark.parametrize(("arrange", "day"), ARRANGEMENTS.values(), ids=ARRANGEMENTS)
def test_every_match_returns_to_its_date(season, arrange, day):
    arrange(stage := season(skip=(week(5),)))
    before = dates(stage)
    call_off(night(stage, day), by=DESK)
    assert dates(stage) != before

    put_back_on(night(stage, day), by=DESK)

    assert dates(stage) == before


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_two_nights_go_back_on_in_either_order(season, order):
    before = dates(stage := season(rounds_a_night=2))
    for number in (1, 2):
        call_off(night(stage, week(number)), by=DESK)

    for number in order:
        put_back_on(night(stage, week(number)), by=DESK)

    assert dates(stage) == before


def test_a_match_that_has_been_given_another_date_since_keeps_it(season):
    match = postpone(stage := season(), 1, week(1))
    call_off(night(stage, week(1)), by=DESK)
    postpone_match(match, week(1, 3), by=DESK)

    put_back_on(night(stage, week(1)), by=DESK)

    assert list(night(stage, week(1, 3)).matches.all()) == [match]


def test_the_page_asks_first_and_then_offers_a_message(season, desk):
    before, league = dates(stage := season()), stage.competition
    call_off(night(stage, week(1)), by=DESK)
    address = league.url("put-back-on", week(1))
    assert address in desk.get(league.url("manage-nights")).text

    asked = Tab(desk, address, desk.post(address))

    assert "12 matches on 4 nights move. The season ends on February 3" in words(asked.response)
    assert night(stage, week(1)).called_off
    answer = asked.agreed()
    assert answer.address == league.url("night-message", week(1))
    assert "January 13 is back on" in words(answer.response)
    desk.post(address)  # From another tab.
    assert dates(stage) == before


def test_nothing_returns_to_a_date_that_has_passed(season, set_day, desk):
    call_off(night(stage := season(), week(1)), by=DESK)
    before = dates(stage)
    set_day(week(1, 1))

    page = desk.post(stage.competition.url("put-back-on", week(1)), follow=True)

    assert "no match has moved back" in words(page)
    assert dates(stage) == before
