import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from leagues.models import Match
from tests.browser.pad import Pad
from tests.browser.pages import fits, press
from tests.cast import pairs, start
from tests.leagues.knockouts.scenes import numbers, play, sides, started

# What these pairs' beaten opponents score in the pools, in place of 7. Of the six runners-up,
# 7 is then the best, and 8 and 9 are level.
CONCEDED = {7: 0, 8: 3, 9: 3}


def name(number):
    return f"North {number} & South {number}"


def score_of(match):
    """The lower number wins."""
    one, other = sides(match.stage, match.number)
    conceded = CONCEDED.get(min(one, other), 7)
    return (11, conceded) if one < other else (conceded, 11)


class Director:
    """At the desk on a laptop, with the same desk on a phone."""

    def __init__(self, cup, page, phone, axe):
        self.cup, self.page, self.phone, self.axe = cup, page, phone, axe
        self.at_tables = page.locator("#at-tables > li")

    def press(self, *labels):
        for label in labels:
            press(self.page, label)

    def sees(self, words):
        expect(self.page.locator("main")).to_contain_text(words)

    def is_at_the_desk(self):
        expect(self.page.get_by_role("heading", name="Who is here")).to_be_visible()
        self.page.wait_for_load_state()

    def looks_at_both_desks(self, words):
        self.is_at_the_desk()
        self.sees(words)
        self.phone.goto(self.cup.url("manage"))
        expect(self.phone.locator("main")).to_contain_text(words)
        assert fits(self.phone)

    def called(self):
        """In the order of their tables. Nobody is at two."""
        seated = Match.objects.filter(stage__competition=self.cup, table__isnull=False)
        playing = list(seated.values_list("sides__entries", flat=True))
        assert len(playing) == len(set(playing)) <= 12
        return list(seated.select_related("stage", "table").order_by("table__number"))

    def card_of(self, match):
        return self.page.locator(f"#at-tables > #match-{match.stage.number}-{match.number}")

    def type_score(self, totals):
        boxes = self.page.get_by_role("spinbutton")
        expect(boxes).to_have_count(2)
        for box, points in zip(boxes.all(), totals, strict=True):
            box.fill(str(points))
        self.press("Save the score")

    def score(self, match, totals):
        self.card_of(match).get_by_role("link", name="Enter score").click()
        self.type_score(totals)
        self.is_at_the_desk()

    def type_slips(self, tables):
        """A table's number finds the match that is there now."""
        self.press("Type slips")
        progress = self.page.locator("#progress")
        for table in tables:
            match = self.called()[table - 1]
            expect(self.page.get_by_label("Table number")).to_be_focused()
            before = progress.text_content()
            for typed in (table, *score_of(match)):
                self.page.keyboard.type(f"{typed}\n")
            expect(progress).not_to_have_text(before)
        self.press("Back to the desk")
        self.is_at_the_desk()

    def post_the_other_scores(self, api):
        """Only for matches that have been called, until none is."""
        stages = f"/api/v1/clubs/{self.cup.club.slug}/competitions/{self.cup.slug}/stages"
        for page in (self.page, self.phone):
            page.goto("about:blank")  # An open desk would be drawn again after every result.
        while matches := self.called():
            for match in matches:
                url = f"{stages}/{match.stage.number}/matches/{match.number}/score/"
                assert api.post(url, {"totals": score_of(match)}, format="json").status_code == 200
        self.page.goto(self.cup.url("manage"))


@pytest.mark.drill
@pytest.mark.starts_first
def test_24_pairs_on_6_tables_play_pools_a_knockout_and_a_consolation_from_the_one_desk(
    club, owner, desktop, phone, new_page, sign_in, axe, api_as
):
    cup = start(club, "open-tournament", pairs(24), format="round_robin")
    director, api = Director(cup, desktop, phone, axe), api_as(owner)
    for page in (desktop, phone):
        sign_in(page, owner)
    desktop.goto(cup.url("manage"))

    set_up_the_day(director)
    deal_with_a_no_show(director)
    director.type_slips(tables=[1, 1, 4])
    director.post_the_other_scores(api)
    decide_the_tie_and_start_the_knockout(director)
    leave_a_pair_out_from_the_phone(director)
    confirm_a_result_from_a_table(director, new_page())
    correct_a_winner_a_round_later(director)
    director.type_slips(tables=[6, 1])
    director.post_the_other_scores(api)

    director.looks_at_both_desks("is over")
    director.press("See the final places")
    expect(desktop.locator(".champion").first).to_contain_text(name(1))
    director.sees(f"Consolation winner: {name(8)}")
    assert axe(desktop) == []
    pools, main, consolation = cup.stages.all()
    assert [len(numbers(each, "finished")) for each in (pools, main, consolation)] == [36, 7, 14]
    assert sorted(main.handler.places().values()) == [1, 2, 3, 3, 5, 5, 5, 5]
    assert len(consolation.handler.places()) == 14
    phone.goto(cup.get_absolute_url())
    expect(phone.get_by_role("heading", name="Consolation final")).to_be_visible()
    assert fits(phone)


def set_up_the_day(director):
    page = director.page
    director.looks_at_both_desks("Before the first deal")
    director.press("Everyone is here")
    director.sees("24 of 24")
    director.press("Plan the day")
    for label, typed in {"Tables": "6", "First deal": "11:00", "Finish by": "19:00"}.items():
        page.get_by_label(label, exact=True).fill(typed)
    director.press("Save and show plans")
    director.sees("Choose this plan")
    # The format is set by hand, since the plans on offer follow the forecast.
    director.press("Event", "Bracket")
    page.get_by_label("How many go through").fill("8")
    page.get_by_label("For those who miss the cut").check()
    director.press("Save format", "Go to Tonight", "Deal the pools")
    page.get_by_label("Deal them").select_option("entered")
    page.get_by_label("Pools", exact=True).fill("6")
    director.press("Deal again", "Start these pools")
    director.looks_at_both_desks("6 matches are at the tables, and 30 are waiting")
    assert director.axe(director.phone) == []


def deal_with_a_no_show(director):
    """Pair 24 loses its table and forfeits. It never comes, so it is withdrawn."""
    page, phone = director.page, director.phone
    phone.get_by_label("Find a name").fill("north 24 ")
    expect(phone.locator("#at-tables > li:visible")).to_have_count(1)
    phone.get_by_role("button", name="Mark away").click()
    expect(phone.locator("#arrivals .badge")).to_have_text("Away")
    page.reload()
    director.looks_at_both_desks("Not here")
    expect(director.at_tables).to_have_count(6)
    expect(director.at_tables.filter(has_text=name(24))).to_have_count(0)

    director.press("Forfeit or postpone", "Forfeit")
    page.get_by_label(name(24)).check()
    director.press("Record it")
    director.is_at_the_desk()
    director.press("Withdraw them", "Withdraw")
    director.sees("become walkovers")
    director.press("Go ahead")
    director.looks_at_both_desks("and 27 are waiting")


def decide_the_tie_and_start_the_knockout(director):
    director.looks_at_both_desks(f"{name(9)} and {name(8)} are level for the last place")
    director.sees("Decide the tie for the last place first")
    director.press("Choose who goes through")
    director.page.get_by_label(name(9)).check()
    director.press("Decide the tie", "Start the bracket")
    director.looks_at_both_desks("Knockout and Consolation")
    assert [match.stage.number for match in director.called()] == [2, 2, 2, 2, 3, 3]
    assert director.axe(director.page) == []


def leave_a_pair_out_from_the_phone(director):
    phone = director.phone
    press(phone, "Leave out of the consolation")
    phone.get_by_label(name(23)).check()
    assert (fits(phone), director.axe(phone)) == (True, [])
    press(phone, "Save")
    expect(phone.locator("main")).to_contain_text("Saved who plays")
    expect(phone.locator("#at-tables, #queue").filter(has_text=name(23))).to_have_count(0)


def confirm_a_result_from_a_table(director, table_phone):
    first = director.called()[0]
    pad = Pad(table_phone, reverse("table-card", args=[first.table.key]))
    for _ in range(3):
        pad.hand(f"North {min(sides(first.stage, first.number))}", 4)
    expect(director.card_of(first)).to_contain_text("To confirm")
    director.looks_at_both_desks("Not confirmed yet")
    director.press("Confirm it")
    expect(director.at_tables.first).to_contain_text("Consolation")


def correct_a_winner_a_round_later(director):
    page, main = director.page, director.cup.stages.get(number=2)
    second = main.matches.get(number=2)
    worse, better = sorted(sides(main, 2), reverse=True)
    director.score(second, score_of(second)[::-1])
    semi_final = main.matches.get(number=5)
    director.score(semi_final, score_of(semi_final))
    assert sides(main, 5)[1] == worse

    page.get_by_text("Results so far").click()
    page.get_by_role("link", name=re.compile("Correct.*Quarter-finals, match 2$")).click()
    director.type_score(score_of(second))
    expect(page.locator("#affected strong")).to_have_text(["Match 5"])
    director.press("Save and reset it")
    director.looks_at_both_desks("Semi-finals, match 5")
    assert (sides(main, 5)[1], numbers(main, "finished")) == (better, [1, 2])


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
