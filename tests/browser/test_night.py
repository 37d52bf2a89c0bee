"""Whole nights, run from the organiser's screen."""

import re

import pytest
from playwright.sync_api import expect

from leagues.competitions.services.attendance import check_in
from leagues.competitions.services.competitions import update_competition
from leagues.core.tonight import tonights_date
from leagues.formats.draw import History
from leagues.nights.services.clock import start_clock
from leagues.standings.queries import standings_for
from scoring.models import Game
from tests.browser.pad import Pad, quick_game
from tests.browser.pages import poll, press
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.nights.scenes import draw_round, gather, people, published

SCREEN = "/c/elks/winter/manage/"


def keys(page, *words):
    """Type each word and Enter."""
    for word in words:
        page.keyboard.type(str(word))
        page.keyboard.press("Enter")


def open_slips(page):
    press(page, "Type slips")
    expect(page.get_by_label("Table number")).to_be_focused()


def hand_in_slips(page, tables):
    open_slips(page)
    for table in range(tables, 0, -1):
        keys(page, table, 10 + table, -2)
    expect(page.locator("#progress")).to_contain_text("Every slip is in")
    press(page, "Back to the desk")


def test_an_empty_club_has_its_first_round_drawn_in_ten_clicks(desktop, sign_in, club, owner):
    sign_in(desktop, owner)
    desktop.goto(club.get_absolute_url())
    clicks = []

    def click(target, paste=None):
        clicks.append(target)
        target.click()
        if paste:
            desktop.keyboard.insert_text(paste)

    click(desktop.get_by_role("link", name="Manage"))
    click(desktop.get_by_role("link", name="Social night"))
    click(desktop.get_by_label("Name", exact=True), paste="Friday")
    click(desktop.get_by_label("Who plays"), paste="\n".join(people(16)))
    click(desktop.get_by_role("button", name="Create"))
    click(desktop.get_by_role("link", name="Draw round 1"))
    click(desktop.get_by_role("button", name="Publish round 1", exact=True))

    expect(desktop.get_by_text("4 of 4 tables still to finish")).to_be_visible()
    assert len(published(club.competitions.get().stages.get())[0].seated) == 16
    assert len(clicks) <= 10


def test_the_check_in_search_ignores_accents_and_the_style_of_quotes(desktop, sign_in, club, owner):
    start(club, "social-night", ["Pat O’Neil", "Zoë Weiß", "Jo-Ann", *people(10)])
    sign_in(desktop, owner)
    desktop.goto(SCREEN)

    for typed, name in (("o'n", "Pat O’Neil"), ("zoe  weiss", "Zoë Weiß"), ("jó–a", "Jo-Ann")):
        desktop.get_by_label("Find a name").fill(typed)
        expect(desktop.locator("#arrivals .tick:visible")).to_have_text([name])


@pytest.mark.drill
def test_a_social_night_of_14_with_a_late_arrival_and_an_early_leaver(
    desktop, phone, sign_in, club, owner, axe
):
    stage, page = gather(club, 13, rounds=4), desktop
    sign_in(page, owner)
    page.goto(SCREEN)
    press(page, "Player 01")
    page.get_by_label("Find a name").fill("02")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 of 13")).to_be_visible()
    press(page, "The rest are here")

    press(page, "Draw round 1")
    benched = page.locator(".swap-choice").filter(has_text="Player").first.inner_text().strip()
    page.get_by_role("checkbox", name=benched).check()
    with page.expect_navigation():
        page.locator(".swap-choice input").last.click()
    assert axe(page) == []
    press(page, "Publish rounds 1 to 4")
    expect(page.get_by_text(f"Sitting out: {benched}")).to_be_visible()
    hand_in_slips(page, 3)

    page.get_by_label("A walk-in").fill("Latecomer")
    press(page, "Add and check in")
    expect(page.get_by_text("Here, but not in it: Latecomer.")).to_be_visible()
    assert axe(page) == []
    press(page, "Redraw from round 2")
    page.get_by_role("button", name="Publish rounds 2 to 4").dblclick()
    hand_in_slips(page, 3)

    page.get_by_role("button", name=re.compile("Mark away.*Player 05")).click()
    press(page, "Redraw from round 3")
    press(page, "Publish round 3")
    press(page, "Start a 20 min clock")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(20|19):\d\d"))
    press(page, "Call time")
    expect(page.get_by_text("Time is called", exact=True)).to_be_visible()
    Pad(phone, f"/t/{stage.competition.tables.get(number=2).key}/").shows("Time!")
    hand_in_slips(page, 3)
    press(page, "Draw round 4")
    press(page, "Publish round 4")
    hand_in_slips(page, 3)
    expect(page.get_by_text("that was the last round planned")).to_be_visible()
    press(page, "Close round 4")
    press(page, "See the standings")

    expect(page.get_by_text("Latecomer").first).to_be_visible()
    rounds, standings = published(stage), standings_for(stage)
    games = {standings.names[row.entry]: row.tally.games for row in standings.rows}
    assert [len(draw.entrants) for draw in rounds] == [13, 14, 13, 13]
    assert History(rounds).repeated_partners == 0
    assert max(History(rounds).out.values()) == 1
    assert (len(games), sum(games.values())) == (14, 4 * 12)
    assert games["Player 05"] <= 2 <= games["Latecomer"]
    assert set(stage.rounds.values_list("status", flat=True)) == {"closed"}


@pytest.mark.drill
def test_a_league_night_with_a_substitute_a_forfeit_and_a_disputed_score(
    desktop, phone, sign_in, club, owner
):
    league, page = scheduled(start(club), tonights_date(club)), desktop
    update_competition(league, name="Winter", asks_confirmation=True, archived=False, by=DESK)
    sign_in(page, owner)
    page.goto(SCREEN)
    page.get_by_text("Substitutes").click()
    page.get_by_label("Who is missing").select_option(label="Cal")
    page.get_by_label("Who sits in").fill("Zed")
    press(page, "Seat the substitute")
    press(page, "Open round 1")

    page.get_by_role("button", name=re.compile("Mark away.*Eve")).click()
    press(page, "Forfeit or postpone")
    press(page, "Forfeit")
    page.get_by_role("checkbox", name="Eve & Fay").check()
    press(page, "Record it")
    press(page, "Tonight")
    expect(page.get_by_text("1 of 2 tables still to finish")).to_be_visible()

    pad = Pad(phone, f"/t/{league.tables.get(number=1).key}/")
    pad.hand("Zed", 2)
    pad.shows("All sent")
    poll(page)
    expect(page.get_by_text("Hand 2")).to_be_visible()
    pad.hand("Ann", 3)
    pad.hand("Zed", 4)
    pad.tap("Dispute")

    expect(page.get_by_text("Disputed: Round 1, Table 1")).to_be_visible()
    open_slips(page)
    keys(page, 1, 11, 1)
    expect(page.locator("#progress")).to_contain_text("Table 1: Saved in place of 12–0.")
    press(page, "Back to the desk")
    press(page, "Close round 1")

    expect(page.get_by_role("button", name="Reopen round 1")).to_be_visible()
    expect(page.get_by_text("Needs attention")).to_be_hidden()
    standings = standings_for(league.stages.get())
    tallies = {standings.names[row.entry]: row.tally for row in standings.rows}
    assert {name for name, tally in tallies.items() if tally.won} == {"Ann & Cal", "Bea & Dov"}
    assert (tallies["Ann & Cal"].points_for, tallies["Eve & Fay"].lost) == (11, 1)
    assert club.players.get(name="Zed").seats.get().substitute_for.name == "Cal"


@pytest.mark.drill
def test_slips_are_typed_checked_and_overruled_with_the_keyboard_alone(
    desktop, sign_in, club, owner, axe
):
    league, page = scheduled(start(club, names=pairs(4)), tonights_date(club)), desktop
    sign_in(page, owner)
    page.goto(SCREEN + "slips/")
    expect(page.get_by_label("Table number")).to_be_focused()
    first, second = page.locator(".slip-row").all()

    page.keyboard.press("Tab")
    keys(page, 4, 11, 6)  # Pair 4 is listed second, and its own score comes first.
    expect(first).to_contain_text("Saved. Won by North 4 & South 4.")

    keys(page, 2, 9)
    page.keyboard.type("7")
    expect(second).to_contain_text("Nobody has reached 11")
    assert axe(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("Table 2 is NOT saved. 1 of 2 to go.")
    keys(page, 2)
    for _ in range(5):
        page.keyboard.press("Tab")
    keys(page, "The hall closed")

    expect(page.locator("#progress")).to_contain_text("Every slip is in")
    played = league.stages.get().matches.filter(round__number=1)
    assert [match.games.get().game.totals for match in played] == [[6, 11], [9, 7]]


@pytest.mark.drill
def test_leaving_the_desk_waits_for_the_ticks_still_to_be_sent(desktop, sign_in, club, owner):
    start(club, "social-night", people(4))
    sign_in(desktop, owner)
    desktop.goto(SCREEN)
    held, slow = [], True
    desktop.route("**/check-in/*", lambda route: held.append(route) if slow else route.continue_())
    for name in ("Player 01", "Player 02", "Player 03"):
        press(desktop, name)

    desktop.get_by_label("A walk-in").fill("Zed")
    desktop.keyboard.press("Enter")
    expect(desktop.locator("#arrivals [aria-busy]")).to_have_count(3)
    slow = False
    for route in held:
        route.continue_()

    expect(desktop.locator("#arrivals-title")).to_contain_text("4 of 5")


@pytest.mark.drill
def test_closing_the_desk_asks_first_only_while_a_tick_is_unsent(new_page, sign_in, club, owner):
    start(club, "social-night", people(4))
    page, held, asked, slow = new_page(), [], [], True
    sign_in(page, owner)
    page.goto(SCREEN)
    page.route("**/check-in/*", lambda route: held.append(route) if slow else route.continue_())
    page.on("dialog", lambda dialog: asked.append(dialog.type))
    press(page, "Player 01")

    with page.expect_event("dialog") as question:
        page.close(run_before_unload=True)
    question.value.dismiss()
    slow = False
    for route in held:
        route.continue_()
    expect(page.locator("#head-count")).to_contain_text("1 of 4")
    page.reload()

    assert asked == ["beforeunload"]


@pytest.mark.drill
def test_with_no_connection_neither_a_tick_nor_a_slip_passes_for_saved(phone, sign_in, club, owner):
    draw_round(gather(club, 4, rounds=1))
    sign_in(phone, owner)
    phone.goto(SCREEN)
    phone.context.set_offline(True)
    press(phone, "Player 01")
    expect(phone.get_by_role("alert")).to_contain_text("A tick was not saved")

    phone.context.set_offline(False)
    open_slips(phone)
    phone.context.set_offline(True)
    keys(phone, 1, 9, 4)
    expect(phone.locator(".slip-row")).to_contain_text("Not saved")
    expect(phone.locator(".scores input").first).to_have_value("9")


def test_a_phone_that_is_shut_out_keeps_its_sheet_and_points_to_it_later(phone, club):
    stage = gather(club, 4)
    draw_round(stage)
    pad = Pad(phone, f"/t/{stage.competition.tables.get().key}/")
    pad.go_offline()
    pad.hand(Game.objects.get().sides[0][0], 2)
    Game.objects.get().scorers.update(key="revoked")

    pad.go_online()
    pad.poll()
    pad.shows("1 line on this phone could not be sent")
    phone.goto(quick_game().get_scoring_url())
    press(phone, "Show it")

    pad.has_totals(4, 0)


def test_the_list_follows_another_organisers_ticks(desktop, sign_in, club, owner):
    competition = gather(club, 4).competition
    sign_in(desktop, owner)
    desktop.goto(SCREEN)

    check_in(competition, tonights_date(club), [competition.entries.get(name="Player 03").pk])
    desktop.evaluate("dispatchEvent(new Event('online'))")

    expect(desktop.get_by_role("button", pressed=True)).to_have_text(["Player 03"])
    expect(desktop.locator("#head-count")).to_contain_text("1 of 4")


def test_the_clock_runs_out_in_the_same_words_as_on_the_tv(desktop, sign_in, club, owner):
    start_clock(draw_round(gather(club, 4)), by=DESK)
    sign_in(desktop, owner)
    desktop.clock.install()
    desktop.goto(SCREEN)
    expect(desktop.get_by_role("timer")).to_have_text(re.compile(r"\d+:\d\d"))

    desktop.clock.fast_forward("21:00")

    expect(desktop.get_by_role("timer")).to_have_text("Time!")
