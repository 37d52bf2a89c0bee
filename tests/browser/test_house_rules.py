from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from leagues.clubs.services.clubs import add_house_rules
from scoring.engine import PRESETS, resolve_rules
from scoring.engine.points import POINT_LABELS
from tests.browser.pad import Pad, quick_game
from tests.cast import DESK


def sheets(page, paper):
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "1cm")
    return len(PdfReader(BytesIO(page.pdf(format=paper, margin=margin))).pages)


@pytest.mark.drill
def test_an_organiser_changes_a_preset_in_plain_words(phone, sign_in, owner, club, axe):
    sign_in(phone, owner)
    phone.goto("/c/elks/rules/manage/")
    phone.get_by_role("link", name="Write house rules").tap()
    phone.get_by_role("link", name="Four-point Pitch").tap()
    phone.get_by_label("Play to").fill("15")
    phone.get_by_text("The points High").tap()
    phone.get_by_role("checkbox", name="Off-jack").tap()
    phone.get_by_text("Shooting the moon").tap()
    expect(phone.get_by_label("It scores points")).to_be_hidden()
    phone.get_by_label("A moon may be bid").tap()
    phone.get_by_label("It scores points").tap()
    phone.get_by_role("button", name="Save the rules").tap()

    expect(phone.get_by_text("Say how many points.")).to_be_visible()
    assert axe(phone) == []
    phone.get_by_label("Points scored").fill("4")
    phone.get_by_role("button", name="Save the rules").tap()

    expect(phone.get_by_text("The game is to 15.")).to_be_visible()
    expect(phone.get_by_role("img", name="jack of clubs")).to_be_visible()
    expect(phone.get_by_text("less than the 5 of any other sweep")).to_be_visible()
    assert axe(phone) == []


@pytest.mark.drill
def test_the_pad_counts_sets_with_no_signal_and_undo_takes_one_back(phone):
    pad = Pad(phone, quick_game(lose_on_sets=2).get_scoring_url())
    pad.has_totals(0, 0)
    pad.go_offline()
    pad.hand("Ann", 4, Low="Bea & Dov")
    pad.shows("set 1 of 2")
    pad.hand("Cal", 4, Low="Bea & Dov")
    pad.shows("Being set 2 times loses the game.")

    phone.get_by_role("button", name="Undo").click()

    pad.shows("set 1 of 2")
    expect(phone.get_by_text("Game to Bea & Dov")).to_be_hidden()


def test_the_longest_house_rules_print_on_one_sheet(desktop, club):
    points = [{"key": key, "optional": True} for key in POINT_LABELS if key != "joker"]
    moon = {"all_tricks": True, "double": True, "in_the_hole": "to_zero"}
    options = {"points": points, "moon": moon, "sweep": "wins", "lose_at": -42, "hands": 20}
    options |= {"lose_on_sets": 3, "jokers_rank": "lowest", "going_out": "high_score_then_bidder"}
    saved = add_house_rules(
        club, "All of it", resolve_rules("call-partner", options), preset="call-partner", by=DESK
    )

    desktop.goto(f"/c/elks/rules/{saved.pk}/")

    assert (sheets(desktop, "Letter"), sheets(desktop, "A4")) == (1, 1)


@pytest.mark.drill
def test_every_preset_prints_on_one_sheet(desktop):
    for key in PRESETS:
        desktop.goto(f"/rules/{key}/")

        assert sheets(desktop, "Letter") == 1, key
