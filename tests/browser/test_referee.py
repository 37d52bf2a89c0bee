import pytest
from playwright.sync_api import expect

from scoring.engine import resolve_rules
from scoring.services import start_game
from scoring.templatetags.rulebook import spoken
from tests.browser.pad import Pad, quick_game
from tests.browser.pages import fits
from tests.scoring.conftest import SIDES
from tests.scoring.views.test_referee import TRUMPED

# The off-jack takes both jokers in the third trick.
TEN_POINT = "AS 2S 4S 5S KS 10S 3S 6S LJ JC HJ 7S 8S out JS 9S QS"


def tap(page, cards):
    for card in cards.split():
        name = "Out" if card == "out" else spoken(card)
        page.get_by_role("button", name=name, exact=True).tap()


@pytest.mark.drill
def test_a_hand_with_the_off_jack_and_both_jokers_goes_from_the_pad_to_the_sheet(phone, axe):
    game = start_game(resolve_rules("ten-point-31"), SIDES, rules_name="Ten-point to 31")
    phone.goto(game.get_scoring_url())
    for answer in ("Ann", "5"):
        phone.get_by_role("button", name=answer, exact=True).tap()
    phone.get_by_role("link", name="Ask the referee").tap()
    expect(phone.locator(".scripted")).to_be_visible()  # A tap does not wait for the next page.
    phone.get_by_label("Spades").tap()
    phone.get_by_role("button", name="Lay out the cards").tap()

    tap(phone, TEN_POINT)
    expect(phone.get_by_role("status")).to_contain_text("Trick 5: what did Ann play?")
    assert fits(phone)
    assert axe(phone) == []
    phone.get_by_role("button", name="All are out").tap()

    expect(phone.get_by_role("heading", name="Ann made the bid of 5.")).to_be_in_viewport()
    for reason in ("the J♣", "the high joker", "the low joker"):
        expect(phone.get_by_text(f"Bea captured {reason} in trick 3.")).to_be_visible()
    assert axe(phone) == []
    phone.get_by_role("link", name="Put it on the sheet").tap()
    with phone.expect_response("**/hands/"):
        phone.get_by_role("button", name="Save").tap()

    game.refresh_from_db()
    assert game.totals == [5, 5]


@pytest.mark.drill
def test_one_trick_survives_quick_fingers_and_a_lost_signal(phone, axe):
    phone.goto("/referee/")
    phone.get_by_label("The game").select_option("ten-point")
    expect(phone.get_by_role("button", name="low joker")).to_be_visible()
    phone.evaluate(
        "for (const v of ['H', 'AS', 'HJ']) document.querySelector(`button[value=${v}]`).click()"
    )
    expect(phone.get_by_role("status")).to_contain_text("The high joker takes it.")

    phone.context.set_offline(True)
    tap(phone, "JD")
    expect(phone.get_by_role("alert")).to_contain_text("did not reach the referee")
    phone.context.set_offline(False)
    tap(phone, "JD")

    expect(phone.get_by_role("status")).to_contain_text("The J♦ is the off-jack")
    expect(phone.get_by_role("alert")).to_be_hidden()
    assert axe(phone) == []
    phone.reload()
    expect(phone.get_by_text("The J♦ takes it.")).to_be_visible()


def test_it_works_without_javascript_on_the_narrowest_phone(new_page):
    page = new_page({"width": 320, "height": 568}, java_script_enabled=False, has_touch=True)
    page.goto("/referee/")

    for card in ("AH", "2S"):
        with page.expect_navigation():
            tap(page, card)

    expect(page.get_by_text("The 2♠ takes it.")).to_be_visible()
    assert fits(page)


def test_a_ruling_on_a_saved_hand_corrects_it_in_mid_game_and_at_the_end(phone):
    game = quick_game(target=7)
    pad = Pad(phone, game.get_scoring_url())

    def bring_back_ruling(bidder):
        """The bidder takes High, Low and Game, and the jack is not dealt."""
        phone.goto(f"/referee/game/{game.pk}/?bidder={bidder}&bid=2&cards={TRUMPED}")
        phone.get_by_role("link", name="Put it on the sheet").tap()

    pad.hand("Ann", 2)
    bring_back_ruling("Ann")
    expect(pad.button("A new hand, not yet saved")).to_be_visible()
    pad.tap("Correct hand 1: Ann bid 2")
    pad.shows("Correcting hand 1")
    pad.save()
    pad.has_totals(3, 0)

    pad.hand("Cal", 2)
    pad.shows("Game to Ann & Cal")
    bring_back_ruling("Cal")
    pad.shows("Correcting hand 2")
    pad.save()

    pad.has_totals(6, 0)
    pad.shows("All sent")
    game.refresh_from_db()
    assert (game.totals, game.hands_played, game.finished) == ([6, 0], 2, False)
