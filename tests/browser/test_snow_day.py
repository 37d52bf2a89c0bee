"""A night is called off, and everyone is told, over a hall's plain http."""

from datetime import timedelta

from playwright.sync_api import expect

from leagues.core.tonight import tonights_date
from tests.cast import scheduled, start


def test_a_snow_day_is_called_off_and_its_message_copied_in_four_clicks(
    desktop, phone, sign_in, axe, club, owner
):
    league = scheduled(start(club), first_night=tonights_date(club) + timedelta(days=1))
    phone.goto(league.get_absolute_url())
    sign_in(desktop, owner)
    desktop.goto(league.url("manage"))

    desktop.get_by_role("link", name="Call off the night").click()
    expect(desktop.get_by_label("Reason")).to_be_focused()
    desktop.keyboard.type("Snow")
    desktop.get_by_role("button", name="Call it off").click()
    desktop.get_by_role("button", name="Go ahead").click()
    copy = desktop.get_by_role("button", name="Copy the message")
    # The second of the page's scripts shows this.
    expect(desktop.get_by_role("link", name="Open in my email")).to_be_visible()
    copy.click()

    expect(desktop.get_by_role("button", name="Copied")).to_be_visible()
    assert desktop.evaluate("navigator.clipboard") is None
    assert axe(desktop) == []
    message = desktop.get_by_label("Message", exact=True)
    text = message.input_value()
    assert "is called off\n\nSnow\n\nNext: " in text
    message.fill("Stay home. ")
    message.press("Control+V")
    expect(message).to_have_value(f"Stay home. {text}")
    expect(phone.get_by_text("is called off: Snow")).to_be_visible()

    desktop.evaluate("() => { window.print = () => {}; }")
    desktop.get_by_role("button", name="Print").click()
    desktop.emulate_media(media="print")
    expect(desktop.locator("body > :visible")).to_have_text([f"Stay home. {text}"])
