"""From the invitation to a place, and out again."""

import pytest
from playwright.sync_api import expect

from tests.cast import start
from tests.leagues.sign_ups.scenes import join, opened, states


@pytest.mark.drill
def test_a_pair_signs_up_and_withdraws_on_a_phone(phone, club, axe):
    event = opened(start(club, "knockout", ["Ann & Cal"]), places=2)
    phone.goto(event.get_absolute_url())
    assert axe(phone) == []
    phone.get_by_label("Your full name").fill("Ida")
    phone.get_by_label("Your partner’s name").fill("Jo")
    phone.get_by_role("button", name="Sign up").tap()
    expect(phone.get_by_text("You are in.")).to_be_visible()
    assert axe(phone) == []
    join(event, "Kit & Lou")

    phone.get_by_text("Can’t come?").tap()
    phone.get_by_role("button", name="Withdraw").tap()

    expect(phone.get_by_text("You have withdrawn")).to_be_visible()
    assert states(event) == {"Ida & Jo": "withdrawn", "Kit & Lou": "in"}
