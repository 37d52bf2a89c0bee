"""A scorer with no account starts a game of open play from a table's card."""

import re

import pytest
from playwright.sync_api import expect

from leagues.core.tonight import tonights_date
from leagues.nights.services.open_play import set_night_opened
from tests.cast import DESK, start

NAMES = ["Ann", "Bea", "Cal", "Dov", "Maximiliana Featherstonehaugh", "<b>Eve</b>", "Fay", "Gus"]


@pytest.mark.drill
def test_a_card_starts_a_game_by_taps_alone(club, new_page, axe):
    league = start(club, "open-play", NAMES)
    set_night_opened(league.stages.get(), tonights_date(club), opened=True, by=DESK)
    phone = new_page({"width": 320, "height": 640}, has_touch=True)

    phone.goto(f"/t/{league.tables.first().key}/")
    for name in ("Ann", NAMES[4], NAMES[5], "Bea"):
        phone.get_by_role("link", name=name).tap()
        expect(phone.locator(".chosen", has_text=name)).to_be_visible()

    assert axe(phone) == []
    assert phone.evaluate("document.documentElement.scrollWidth") <= 320
    phone.get_by_role("button", name="Start the game").tap()
    expect(phone).to_have_url(re.compile("/pad/$"))
    assert league.games.get().game.sides == [["Ann", NAMES[4]], ["Bea", NAMES[5]]]
