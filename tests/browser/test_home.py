"""What the home page and the pad do with hands that were left on the phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.pad import Pad, quick_game


def leave_a_hand_unsent(phone, game):
    pad = Pad(phone, game.get_scoring_url())
    phone.route("**/hands/", lambda route: route.abort())
    pad.hand("Ann", 2)
    pad.shows("1 unsent")
    return pad


@pytest.mark.drill
def test_the_home_page_shows_the_score_that_it_has_just_sent(phone):
    leave_a_hand_unsent(phone, quick_game())
    phone.goto("/")
    expect(phone.locator(".recent")).to_contain_text("1 unsent")

    phone.unroute("**/hands/")

    expect(phone.locator(".recent")).to_contain_text("4 to 0")
    expect(phone.locator(".recent .badge")).to_have_text("Playing")
