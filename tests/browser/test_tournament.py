import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.pad import Pad
from tests.browser.pages import fits, press
from tests.cast import pairs, start
from tests.leagues.knockouts.scenes import numbers, play, pools, sides, started


class Director:
    def __init__(self, page):
        self.page = page

    def press(self, name):
        self.page.get_by_role("button", name=name).click()
        self.page.wait_for_load_state()

    def at_tables(self):
        return self.page.locator("#at-tables > li")

    def type_score(self, side):
        for box, points in zip(self.page.get_by_role("spinbutton").all(), (11, 7), strict=False):
            box.fill(str(18 - points if side else points))
        self.press("Save the score")

    def score(self, number, side):
        self.page.locator(f"#at-tables > #match-1-{number}").get_by_role(
            "link", name="Enter score"
        ).click()
        expect(self.page.get_by_role("spinbutton")).to_have_count(2)
        self.type_score(side)
        expect(self.page.get_by_role("heading", name="Who is here")).to_be_visible()

    def better_seeds_win(self, stage, until):
        while (ready := numbers(stage, "ready")) and ready[0] <= until:
            assert self.at_tables().count() == min(len(ready), 4)
            number = int(self.at_tables().evaluate_all(LOWEST_MATCH))
            one, other = sides(stage, number)
            self.score(number, side=int(other < one))


LOWEST_MATCH = "cards => Math.min(...cards.map(card => card.id.replace('match-1-', '')))"


@pytest.mark.drill
def test_thirteen_pairs_on_four_tables_with_a_wrong_winner_corrected_a_round_later(
    club, owner, desktop, phone, sign_in, axe
):
    cup = start(club, "knockout", pairs(14))
    stage, director = cup.stages.get(), Director(desktop)
    sign_in(desktop, owner)
    desktop.goto(f"{cup.get_absolute_url()}manage/")
    desktop.get_by_role("button", name=re.compile("Mark away.*North 14")).click()
    expect(desktop.locator("#arrivals .badge")).to_have_text("Away")
    press(desktop, "Say how many tables")
    desktop.get_by_label("Tables", exact=True).fill("4")
    press(desktop, "Save")
    press(desktop, "Seed and start the bracket")
    desktop.get_by_label("Two losses").check()
    expect(desktop.get_by_role("button", name="Start the bracket")).to_be_disabled()
    director.press("Save format")
    expect(desktop.locator("main")).to_contain_text("24 matches on 4 tables")
    assert axe(desktop) == []
    director.press("Start the bracket")
    expect(director.at_tables()).to_have_count(4)
    expect(desktop.locator("#queue li")).to_have_count(1)

    # Table 1 keeps score on a phone, and its losers confirm.
    pad = Pad(phone, reverse("table-card", args=[cup.tables.get(number=1).key]))
    for _ in range(3):
        pad.hand("North 8", 4)
    expect(desktop.locator("#match-1-1")).to_contain_text("To confirm")
    assert axe(desktop) == []
    pad.tap("Confirm")
    expect(director.at_tables().first).to_contain_text("match 5")

    director.score(2, side=1)  # 13 is given the match that 4 won.
    director.better_seeds_win(stage, until=10)
    assert (sides(stage, 6), sides(stage, 8)) == ((4, 12), (13, 5))

    desktop.get_by_text("Results so far").click()
    desktop.get_by_role("link", name=re.compile("Correct.*match 2$")).click()
    expect(desktop.get_by_role("spinbutton")).to_have_count(2)
    director.type_score(side=0)
    expect(desktop.locator("#affected strong")).to_have_text(["Match 6", "Match 8"])
    director.press("Save and reset them")
    expect(desktop.get_by_role("heading", name="At the tables")).to_be_visible()
    assert numbers(stage, "finished") == [1, 2, 3, 4, 5, 7, 9, 10]
    assert (sides(stage, 6), sides(stage, 8)) == ((13, 12), (4, 5))

    director.better_seeds_win(stage, until=25)
    press(desktop, "See the final places")
    expect(desktop.locator(".champion")).to_contain_text("North 1 & South 1")
    places = [1, 2, 3, 4, 5, 5, 7, 7, 9, 9, 9, 9, 13]
    expect(desktop.locator(".places td")).to_have_text(list(map(str, places)))
    assert numbers(stage, "finished") == list(range(1, 25))


@pytest.mark.drill
def test_a_phone_follows_one_pair_as_results_come_in(club, new_page, axe):
    stage = started(club, 6, double=True)
    phone = new_page({"width": 320, "height": 640})
    phone.goto(stage.competition.get_absolute_url())
    shown = phone.locator(".bracket-match:visible")
    expect(shown).to_have_count(11)

    phone.get_by_text("Follow one side").click()
    phone.get_by_role("button", name="North 5 & South 5").click()
    phone.reload()
    expect(shown).to_have_count(1)
    play(stage, until=2)

    expect(shown).to_have_text([re.compile("Match 1"), re.compile("Loser of match")])
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
    assert axe(phone) == []


@pytest.mark.drill
def test_a_phone_at_the_desk_finds_a_pair_and_slips_follow_the_queue(
    club, owner, phone, sign_in, axe
):
    stage = pools(club, 16, 4, 2)
    sign_in(phone, owner)
    phone.goto(stage.competition.url("manage"))
    assert (fits(phone), axe(phone)) == (True, [])

    phone.get_by_label("Find a name").fill("north 16 ")
    expect(phone.locator("#arrivals > li:visible")).to_have_count(1)
    expect(phone.locator("#at-tables > li:visible")).to_have_count(1)
    expect(phone.locator("#queue li:visible")).to_have_count(2)
    phone.get_by_label("Find a name").fill("")

    press(phone, "Type slips")
    for saved in (1, 2):
        expect(phone.get_by_label("Table number")).to_be_focused()
        for typed in ("1", "11", "7"):
            phone.keyboard.type(typed)
            phone.keyboard.press("Enter")
        expect(phone.locator("#progress")).to_contain_text(f"{24 - saved} of 24 to go")
    assert numbers(stage, "finished") == [1, 3]
