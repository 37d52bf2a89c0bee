"""Slips and buttons, when the server is slow and the organiser is not."""

from datetime import timedelta

from playwright.sync_api import expect

from leagues.competitions.services.attendance import check_in, check_out
from leagues.core.tonight import tonights_date
from leagues.matches.services.results import enter_score
from leagues.nights.services.clock import start_clock
from tests.browser.pages import poll
from tests.browser.test_night import SCREEN, keys
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.nights.scenes import draw_round, gather


def test_each_slip_lands_in_its_own_row_and_shows_what_it_replaces(desktop, sign_in, club, owner):
    league, page = scheduled(start(club, names=pairs(8)), tonights_date(club)), desktop
    matches = league.stages.get().matches.filter(round__number=1).order_by("table__number")
    sign_in(page, owner)
    page.goto(SCREEN + "slips/")
    expect(page.get_by_label("Table number")).to_be_focused()
    first, second, _, last = page.locator(".slip-row").all()
    held, slow = [], True
    page.route("**/slips/?*", lambda route: held.append(route) if slow else route.continue_())

    for loser in range(3):
        keys(page, "", 11, loser)
    keys(page, 1, 11, 9)  # Corrected while its first save is on its way.
    expect(page.locator(".slip-row output")).to_have_text(["Saving…"] * 3 + [""])
    slow = False
    for route in held:
        route.continue_()
    expect(first).to_contain_text("Saved in place of 11–0.")
    expect(page.locator("#progress")).to_contain_text("1 of 4 to go")
    assert [m.games.get().game.totals for m in matches[:3]] == [[11, 9], [11, 1], [11, 2]]

    keys(page, 2, 5)
    expect(second.get_by_text("On record: 11–1")).to_be_visible()
    page.keyboard.press("Escape")
    expect(second.locator(".scores input").first).to_have_value("11")
    expect(second).to_have_attribute("data-state", "saved")
    keys(page, "", 5)
    page.keyboard.press("Escape")
    expect(last.locator(".scores input").first).to_have_value("")

    enter_score(matches[3], [3, 11], by=DESK)
    keys(page, "", 11, 4)
    expect(last).to_contain_text("Your score, 11–4, was not saved")
    expect(last.get_by_text("On record: 3–11")).to_be_visible()
    keys(page, 4, "", "")
    expect(last).to_contain_text("Saved in place of 3–11.")
    assert matches[3].games.get().game.totals == [11, 4]


def test_a_button_on_a_page_that_stays_open_can_be_meant_again(desktop, sign_in, club, owner):
    stage, page = gather(club, 4), desktop
    sign_in(page, owner)
    page.goto(SCREEN)
    tick = page.get_by_role("button", name="Player 01", exact=True)
    for _ in range(2):
        tick.dblclick()
        expect(tick).to_have_attribute("aria-pressed", "true")
        check_out(stage.competition.entries.get(name="Player 01"), tonights_date(club), by=DESK)
        poll(page)
        expect(tick).to_have_attribute("aria-pressed", "false")

    check_in(
        stage.competition,
        tonights_date(club),
        stage.competition.entries.values_list("pk", flat=True),
    )
    draw_round(stage)
    start_clock(stage.rounds.get(), by=DESK)
    ends = stage.rounds.get().clock_ends_at
    page.goto(SCREEN)
    for _ in range(2):
        with page.expect_navigation(url="**/manage/?night=*"):
            page.get_by_role("button", name="Add 5 min").click()
        page.go_back()
    assert stage.rounds.get().clock_ends_at - ends == timedelta(minutes=10)
