"""A season of nine pairs, in which something changes nearly every week."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from leagues.fees.services import set_fees
from leagues.matches.queries import list_matches
from tests.browser.pages import fits, press
from tests.browser.test_night import hand_in_slips
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.scores import play_round


def week(number, days=0):
    return FIRST_NIGHT + timedelta(weeks=number - 1, days=days)


def shows(page, words):
    expect(page.locator("main")).to_contain_text(words)


def go_ahead(page, changes):
    shows(page, changes)
    press(page, "Go ahead")


@pytest.mark.drill
def test_a_season_of_nine_pairs_keeps_its_past(desktop, phone, sign_in, axe, set_day, club, owner):
    set_day(FIRST_NIGHT)
    league = scheduled(start(club, names=pairs(9)))
    stage = league.stages.get()
    set_fees(league, symbol="$", entry_fee=0, night_fee=5_00, stakes={}, by=DESK)
    as_played = {}

    def go_to(day):
        set_day(day)
        for page in (desktop, phone):
            sign_in(page, owner)  # A session would not last the season.

    def matches_of(number):
        return list_matches(stage.matches.filter(round__number=number))

    def play(number):
        go_to(stage.rounds.get(number=number).night.date)
        play_round(stage, number)
        as_played[number] = matches_of(number)

    go_to(week(1))
    desktop.goto(league.url("manage"))
    hand_in_slips(desktop, 4)
    press(desktop, "Finish the night")
    press(desktop, "Finish the night")
    shows(desktop, "This night is finished.")
    as_played[1] = matches_of(1)
    play(2)

    # A postponement, of a match in round 7.
    postponed = stage.matches.filter(round__number=7, status="ready").exclude(
        sides__entries__number__in=(1, 2)
    )[0]
    phone.goto(league.url("manage-match", 1, postponed.number))
    press(phone, "Postpone")
    phone.get_by_label("New date").fill(str(week(9, days=2)))
    press(phone, "Move it")
    shows(phone, "The schedule shows the new date.")

    # A withdrawal. Pair 1 had its bye in round 1.
    phone.goto(league.url("manage-entry", 1))
    press(phone, "Withdraw")
    press(phone, "Withdraw")
    shows(phone, "Withdraw North 1 & South 1?")
    go_ahead(phone, "7 matches become walkovers.")
    shows(phone, "North 1 & South 1 withdrew.")
    play(3)

    # A replacement.
    desktop.goto(league.url("manage-entry", 2))
    press(desktop, "Replace")
    desktop.get_by_label("Players").fill("Ivy\nJon")
    press(desktop, "Replace")
    go_ahead(desktop, "6 matches pass to the newcomers.")
    shows(desktop, "Ivy & Jon took over the place of North 2 & South 2.")

    # A late pair is typed on the phone, and left at the question while a snow day is called.
    go_to(week(4))
    phone.goto(league.url("manage-entries"))
    phone.get_by_role("textbox").fill("Kay & Lou")
    press(phone, "Add")
    shows(phone, "9 matches are added.")
    shows(phone, "The season ends on March 24, not March 5.")
    assert axe(phone) == []
    assert fits(phone)

    desktop.goto(league.url("manage"))
    press(desktop, "Call off the night")
    desktop.get_by_label("Reason").fill("Snow")
    press(desktop, "Call it off")
    shows(desktop, "23 matches on 6 nights move. The season ends on March 10, not March 5.")
    # By the keyboard, so that a second press which comes late hits nothing on the next page.
    desktop.get_by_role("button", name="Go ahead").focus()
    for _ in range(2):
        desktop.keyboard.press("Enter")
    shows(desktop, "Tuesday, January 27 is off")

    press(phone, "Go ahead")
    shows(phone, "The season has changed since you were asked.")
    assert not league.entries.filter(name="Kay & Lou").exists()
    go_ahead(phone, "The season ends on March 31, not March 10.")
    shows(phone, "Added Kay & Lou.")
    phone.goto(league.url("schedule"))
    shows(phone, "Tuesday, January 27 is called off: Snow")
    assert fits(phone)

    # The night fee goes up, with three nights played.
    desktop.goto(league.url("fee-settings"))
    desktop.get_by_label("For each night played").fill("7")
    press(desktop, "Save")
    shows(desktop, "treasurer's sheet")

    for round_ in stage.rounds.filter(number__gt=3):
        play(round_.number)

    phone.goto(league.get_absolute_url())
    for name in (*pairs(9)[2:], "Kay & Lou"):
        row = phone.locator("tr[data-entries]").filter(has=phone.locator("summary", has_text=name))
        expect(row.locator("td.wide").first).to_have_text("9")
    assert {number: matches_of(number) for number in as_played} == as_played
    assert stage.matches.get(pk=postponed.pk).night.date == week(9, days=2)
    assert not stage.matches.filter(night__date=week(4)).exists()
    assert sum("Called off" in str(change) for change in league.changes.all()) == 1
    # Pair 2 played twice at the old fee, and the late pair eight times at the new one.
    for number, owed in ((2, 10), (11, 56)):
        desktop.goto(league.url("fee-account", number))
        shows(desktop, f"${owed}.00 owed")
