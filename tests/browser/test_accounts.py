import pytest
from playwright.sync_api import expect

from pitchleague.accounts.signup import first_organiser_path
from tests.conftest import PASSWORD


@pytest.mark.drill
def test_the_first_organiser_makes_an_account_and_a_token_then_signs_out_and_in(phone, axe):
    phone.goto(f"{first_organiser_path()}?next=/account/")
    assert axe(phone) == []
    phone.get_by_label("Your name").fill("Ann")
    phone.get_by_label("Email").fill("Ann@example.org")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_role("button", name="Make my account").click()

    phone.get_by_role("link", name="Make a token").click()
    phone.get_by_label("What is it for?").fill("Newsletter")
    phone.get_by_role("button", name="Make the token").click()
    assert phone.get_by_label("Your token").input_value().startswith("pitch_")
    phone.get_by_role("link", name="Done").click()
    expect(phone.get_by_role("link", name="Revoke Newsletter")).to_be_visible()
    assert axe(phone) == []

    phone.get_by_role("button", name="Sign out").click()
    phone.goto("/account/")
    assert axe(phone) == []
    phone.get_by_label("Email").fill("ann@example.org")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.get_by_role("heading", name="Your account")).to_be_visible()
