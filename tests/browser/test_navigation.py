import pytest
from playwright.sync_api import expect

from tests.browser.pages import fits, press
from tests.cast import start

NARROWEST = {"width": 320, "height": 640}


@pytest.mark.drill
def test_the_checklist_and_the_open_switcher_suit_the_narrowest_phone(
    new_page, sign_in, axe, owner, club, league
):
    start(club, "knockout", name="The Grand Midwinter Invitational Challenge Cup")
    page = new_page(NARROWEST)
    sign_in(page, owner)
    page.goto(league.url("manage-schedule"))

    page.locator(".switcher summary").click()

    expect(page.get_by_role("link", name="Print the schedule")).to_be_visible()
    assert fits(page)
    assert axe(page) == []


@pytest.mark.drill
def test_an_organiser_changes_competition_and_view_with_no_scripts(
    new_page, sign_in, owner, club, league
):
    start(club, "knockout", name="Cup")
    page = new_page(NARROWEST, java_script_enabled=False)
    sign_in(page, owner)
    page.goto(league.url("schedule"))

    press(page, "Manage")
    press(page, "Money")
    page.locator(".switcher summary").click()
    press(page, "Cup")
    expect(page).to_have_title("Money · Cup · Pitchleague")
    press(page, "Club")
    press(page, "Players’ view")

    expect(page).to_have_title("Cup · Pitchleague")
