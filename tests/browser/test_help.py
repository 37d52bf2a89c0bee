import pytest
from playwright.sync_api import expect

from pitchleague.help.pages import page_names
from pitchleague.help.sections import help_address
from tests.browser.pad import Pad, quick_game
from tests.browser.pages import fits, press


def test_the_pad_leads_to_its_section_of_the_help(phone, site):
    Pad(phone, quick_game().get_scoring_url()).tap("More")

    press(phone, "Help")

    expect(phone).to_have_url(site.url + help_address("pad"))
    expect(phone.locator(":target")).to_be_in_viewport()


@pytest.mark.drill
def test_no_help_page_scrolls_sideways_or_fails_axe(new_page, axe):
    page, faults = new_page({"width": 320, "height": 640}), []
    for name in sorted(page_names()):
        page.goto(f"/help/{name}/")
        faults += [f"{name} {fault}" for fault in axe(page)]
        faults += [] if fits(page) else [f"{name} scrolls sideways"]

    assert faults == []
