"""No control takes a tap that was aimed at another. The clock stands still unless it is run."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from scoring.services import record_line
from tests.browser.pad import SMALL, Pad, quick_game
from tests.cast import DESK

PAUSE_MS = 500
UNDER = """([x, y]) =>
  document.elementsFromPoint(x, y).find((found) => found.matches("button"))?.dataset.do"""


@pytest.fixture
def page(new_page):
    page = new_page(SMALL, has_touch=True, shields=True)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def spot(control, across=0.5, down=0.5):
    expect(control).to_be_visible()
    box = control.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] * down


def tap_twice(page, at, *, once_shown):
    """Returns the action that the second tap was over."""
    page.touchscreen.tap(*at)
    expect(once_shown).to_be_visible()
    page.clock.run_for(PAUSE_MS - 100)
    under = page.evaluate(UNDER, at)
    page.touchscreen.tap(at[0] + 4, at[1] - 3)
    return under


def test_a_double_tap_acts_once_and_quick_taps_elsewhere_all_count(page):
    game = quick_game()
    pad, save = Pad(page, game.get_scoring_url()), page.locator(".save")
    page.clock.run_for(PAUSE_MS)

    page.touchscreen.tap(*spot(pad.button("Ann")))
    assert tap_twice(page, spot(pad.button(4), 0.2), once_shown=save) == "point"
    page.touchscreen.tap(*spot(save))
    pad.has_totals(4, 0)
    pad.shows("All sent")

    page.clock.run_for(PAUSE_MS)
    pad.tap("1 Ann bid 4")
    page.clock.run_for(PAUSE_MS)
    pad.tap("Bea & Dov", group="Low")
    assert tap_twice(page, spot(save, 0.9), once_shown=pad.button("Change back")) == "redo"

    page.clock.run_for(PAUSE_MS)
    pad.tap("More")
    page.clock.run_for(PAUSE_MS)
    pad.tap("Penalty")
    page.clock.run_for(PAUSE_MS)
    pad.tap(*["Bea & Dov: one less"] * 3)
    pad.button("Save the penalty").press("Enter")
    pad.has_totals(-4, -2)
    pad.shows("All sent")
    assert game.hands.count() == 3


def test_news_from_another_phone_does_not_turn_a_tap_on_undo_against_its_hand(page):
    game = quick_game()
    pad = Pad(page, game.get_scoring_url())
    page.clock.run_for(PAUSE_MS)
    pad.hand("Ann", 2)
    pad.has_totals(4, 0)
    pad.shows("All sent")
    page.clock.run_for(PAUSE_MS)
    undo, hand = spot(pad.button("Undo")), {"bidder": "Bea", "bid": 2, "taken": [1, 3]}
    record_line(game, hand, line_id=uuid4(), after=game.hands.get().line_id, by=DESK)

    pad.poll()
    pad.has_totals(5, 3)
    assert page.evaluate(UNDER, undo) == "undo"
    page.touchscreen.tap(*undo)
    pad.tap("Cal", 2)
    page.locator(".save").click()
    pad.button("It is a new hand").press("Enter")

    pad.has_totals(9, 3)


def test_a_double_tap_does_not_reach_the_page_that_it_opens(page):
    page.goto("/")
    # The top of this button lies where the pad will have its bids.
    start = spot(page.get_by_role("button", name="Start a game"), 0.25, 0.1)

    under = tap_twice(page, start, once_shown=page.get_by_role("group", name="The bid"))
    page.get_by_role("button", name="More").tap()

    expect(page.get_by_role("dialog")).to_be_visible()
    assert under in ("bidder", "bid")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
