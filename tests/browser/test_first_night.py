"""From an empty database to changed standings, through the pages alone."""

from playwright.sync_api import expect

from pitchleague.accounts.signup import first_organiser_path
from tests.browser.pad import Pad
from tests.browser.pages import poll, press
from tests.conftest import PASSWORD


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def test_an_organiser_sets_up_a_league_and_a_player_sees_the_result(new_page, phone):
    organiser = new_page()
    organiser.goto(first_organiser_path())
    organiser.get_by_label("Your name").fill("Olive")
    organiser.get_by_label("Email").fill("olive@example.org")
    organiser.get_by_label("Password").fill(PASSWORD)
    press(organiser, "Make my account")
    organiser.get_by_label("Club name").fill("Elks")
    press(organiser, "Start the club")
    follow(organiser, "Weekly league")
    organiser.get_by_label("Name", exact=True).fill("Winter")
    organiser.get_by_label("Who plays").fill("Ann & Cal\nBea & Dov\nEve & Fay\nGus & Hal")
    organiser.get_by_label("Play to").fill("7")
    press(organiser, "Create")

    phone.goto("/c/elks/")  # A new club is not listed on the home page.
    follow(phone, "Winter")
    expect(phone.locator("main")).to_contain_text("Gus & Hal")

    follow(organiser, "Ann & Cal v Gus & Hal")
    press(organiser, "Score hand by hand")
    pad = Pad(organiser)
    pad.hand("Gus", 4)
    pad.hand("Hal", 3)
    pad.has_totals(0, 8)
    pad.shows("All sent")
    poll(phone)

    expect(phone.locator("tr[data-entries]").first).to_contain_text("Gus & Hal")
