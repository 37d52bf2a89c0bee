"""Getting held places into the draw, and what happens to those that are left out of it."""

from datetime import timedelta

import pytest

from leagues.knockouts.services import start_bracket
from leagues.sign_ups import services
from leagues.sign_ups.queries import left_to_do
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.sign_ups.scenes import join, opened, playing, states
from tests.page_forms import button_on
from tests.reading import words
from tests.tabs import Tab

PAIRS = ["Ann & Cal", "Bea & Dov", "Eve & Fay", "Gus & Hal"]


@pytest.fixture
def members(club):
    for name in ("Ida", "Jo", "Kit", "Lou", "Max", "Ned", "Robert Smith"):
        club.players.create(name=name)


def test_one_step_settles_the_exact_matches_that_the_page_showed(club, members, desk, set_day):
    set_day(FIRST_NIGHT - timedelta(days=3))
    league = opened(scheduled(start(club, "weekly-league", PAIRS)))
    for names in ("ida & Jo", "Kit & Quentin", "Lou", "Bob Smith & Ned"):
        join(league, names)
    services.sign_up(league, ["Ann", "Xavier"], sees_the_club=False)
    page = Tab(desk, league.url("sign-ups"))
    assert "not yet in the draw: 5" in desk.get(league.url("manage-schedule")).text
    join(league, "Max & Yolanda")

    asked = page.send("exact")
    after = Tab(desk, league.url("settle-exact-sign-ups"), asked.response).agreed()

    assert playing(league) == [*PAIRS, "Ida & Jo", "Kit & Quentin"]
    assert "Settled 3 sign-ups" in words(after.response)
    assert "Ann & Xavier: Ann is entered twice" in words(after.response)
    assert league.url("pair-sign-up", league.sign_ups.all()[2].pk) in after.response.text
    assert not club.players.filter(name__in=["Xavier", "Bob Smith"]).exists()
    assert list(club.players.exclude(email="")) == []
    assert "Settled 0 sign-ups" in words(page.send("exact").response)


@pytest.mark.parametrize(
    ("template", "page", "button"),
    [
        ("knockout", "manage-bracket", "start-bracket"),
        ("open-tournament", "deal-pools", "deal-pools"),
        ("social-night", "draw", "publish-draw"),
        ("weekly-league", "manage", "run-round"),
    ],
)
def test_a_draw_names_whom_it_would_leave_out(club, members, desk, set_day, template, page, button):
    set_day(FIRST_NIGHT)
    names = ["Ann", "Bea", "Cal", "Dov"] if template == "social-night" else PAIRS
    event = opened(start(club, template, names))
    if template == "weekly-league":
        scheduled(event)
    if template == "open-tournament":
        Tab(desk, event.url("table-count")).send("count", count=2)
    own = join(event, "Ida & Jo")
    draw = button_on(desk.get(event.url(page), follow=True), button)

    asked = Tab(desk, draw.address, desk.post(draw.address, draw.fields))

    assert "not in this draw: Ida & Jo." in words(asked.response)
    assert event.url("sign-ups") in asked.response.text
    assert "You are in." in desk.get(own.get_absolute_url()).text
    asked.agreed()
    assert "not in the draw" in desk.get(own.get_absolute_url()).text


def test_someone_left_out_of_the_draw_withdraws_without_asking(club):
    event = opened(start(club, "knockout", PAIRS))
    own = join(event, "Ida")
    start_bracket(event.stages.get(), by=DESK)

    services.withdraw_sign_up(own)

    assert (states(event), left_to_do(event)) == ({"Ida": "withdrawn"}, [])


def test_a_stale_tab_does_not_answer_a_request_to_withdraw(event, desk):
    first, second = join(event, "Ida & Jo"), join(event, "Kit & Lou")
    services.withdraw_sign_up(first)
    told = button_on(desk.get(event.url("sign-ups")), "sign-up-seen-to")
    start_bracket(event.stages.get(), by=DESK)
    services.withdraw_sign_up(second)

    desk.post(told.address, told.fields)

    assert left_to_do(event) == ["Asking to withdraw: 1 sign-up."]
    staying = button_on(desk.get(event.url("sign-ups")), "sign-up-seen-to")
    desk.post(staying.address, staying.fields)
    assert left_to_do(event) == []


def test_cancelling_a_buttons_question_leads_back_to_its_page(club, desk, set_day):
    set_day(FIRST_NIGHT - timedelta(days=3))
    league = opened(scheduled(start(club, "weekly-league", PAIRS)), places=4)
    own, back = join(league, "Ida & Jo"), league.url("sign-ups")

    asked = desk.post(league.url("let-in-sign-up", own.pk), headers={"Referer": back})

    assert f'href="{back}">Cancel' in asked.text
