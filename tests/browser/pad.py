"""A scorer's thumb."""

from playwright.sync_api import expect

from scoring.engine import PRESETS, resolve_rules
from scoring.services import start_game
from tests.browser.pages import poll

SIDES = [["Ann", "Cal"], ["Bea", "Dov"]]
SMALL = {"width": 360, "height": 640}
# A test taps faster than any double tap, and would wait half a second for each shield in its way.
NO_SHIELDS = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".shield { display: none }");
  document.adoptedStyleSheets = [sheet];
}"""


def quick_game(preset="four-point", sides=SIDES, **options):
    return start_game(resolve_rules(preset, options), sides, rules_name=PRESETS[preset].title)


class Pad:
    def __init__(self, page, url=None):
        self.page = page
        if url:
            page.goto(url)
        self.shows("All sent")

    def button(self, name, group=None):
        within = self.page.get_by_role("group", name=group, exact=True) if group else self.page
        return within.get_by_role("button", name=str(name), exact=True)

    def tap(self, *names, group=None):
        for name in names:
            self.button(name, group).click()

    def save(self):
        self.page.locator(".save").click()
        expect(self.page.locator(".save")).to_have_count(0)

    def hand(self, bidder, bid, **lost):
        """A hand in which the bidder has every point but those named."""
        self.tap(bidder, bid)
        for point, side in lost.items():
            self.tap(side, group=point)
        self.save()

    def shows(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def has_totals(self, *totals):
        expect(self.page.locator(".total")).to_have_text([str(n).replace("-", "−") for n in totals])

    def go_offline(self):
        self.page.context.set_offline(True)

    def go_online(self):
        self.page.context.set_offline(False)

    def poll(self):
        poll(self.page)
