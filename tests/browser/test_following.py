"""A player's phone and the hall's screen, while results come in."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from leagues.core.tonight import tonights_date
from leagues.matches.services.results import enter_score
from leagues.nights.services.clock import call_time, start_clock
from leagues.nights.services.draws import draw_next_round
from leagues.notices.services import post_notice
from leagues.tasks import refresh_standings
from tests.browser.pages import fits
from tests.cast import DESK, PAIRS, scheduled, start
from tests.leagues.pages import addresses
from tests.leagues.scores import beat, play_hand, play_round

ANN, BEA, EVE, GUS = PAIRS
SMALL_PHONE = {"width": 320, "height": 640}
TV = {"width": 1280, "height": 720}


@pytest.mark.drill
def test_a_player_picks_a_name_once_and_watches_their_row_move(phone, club, axe):
    league = scheduled(start(club), tonights_date(club))
    phone.goto(league.get_absolute_url())
    phone.get_by_role("link", name="Pick your name").click()
    phone.get_by_role("button", name="Hal").click()

    my_night, my_row = phone.get_by_role("region", name="My night"), phone.locator("tr.mine")
    expect(my_night).to_contain_text(f"Against {ANN}")
    my_row.locator("summary").click()
    beat(league, GUS, ANN, (11, 2))
    beat(league, BEA, EVE, (11, 9))

    expect(my_night).to_contain_text("1st of 4")
    expect(my_night).to_contain_text("Round 2")
    expect(phone.locator("tbody tr").first).to_have_class("mine")
    expect(my_row.get_by_text("the better points difference: +9 to +2")).to_be_visible()
    expect(my_row.locator("summary")).to_be_focused()
    assert axe(phone) == []


def test_the_pages_are_whole_without_scripts_and_fit_a_small_phone(new_page, club):
    names = ["Maximiliana Featherstonehaugh & Bartholomew Vandenberghe", *PAIRS[1:]]
    league = scheduled(start(club, names=names))
    play_round(league.stages.get(), 1)
    page = new_page(SMALL_PHONE, java_script_enabled=False)

    for name in ("schedule", "live-tables", "cross-table", "by-night", "my-night", "competition"):
        page.goto(reverse(name, args=league.address))
        assert fits(page), name

    page.locator("summary", has_text=BEA).click()
    page.get_by_role("link", name="Matches and players").click()
    expect(page.get_by_role("region", name="Next")).to_contain_text("Round 2")
    assert fits(page)


def test_eight_rows_show_on_a_phone_with_wins_and_losses_even_under_my_night(new_page, club):
    names = [*PAIRS, "Edie & Ray", "Hattie & Vern", "Lorraine & Walter", "Margaret & Salvatore"]
    league = scheduled(start(club, names=names), tonights_date(club), rounds_a_night=4)
    for number in (1, 2, 3):
        play_round(league.stages.get(), number)
    refresh_standings(league.pk)
    page = new_page({"width": 390, "height": 664}, java_script_enabled=False)
    rows = page.locator("tbody tr")

    page.goto(league.get_absolute_url())
    expect(rows.nth(7)).to_be_in_viewport(ratio=1)
    expect(page.locator("th abbr:visible")).to_have_text(["W", "L", "Pct", "GB"])
    page.set_viewport_size(SMALL_PHONE)
    page.get_by_role("img", name="level with another").first.click()
    expect(page.locator(".tie:visible")).to_contain_text("Level on wins with")
    assert fits(page)

    page = new_page({"width": 390, "height": 664})
    page.goto(league.url("my-night"))
    page.get_by_role("button", name="Hal", exact=True).click()
    expect(page.get_by_role("region", name="My night")).to_contain_text("To keep score")
    expect(page.locator("tbody tr").nth(7)).to_be_in_viewport(ratio=1)
    notice = "Park behind the hall tonight, as the front is being paved."
    post_notice(league, notice, tonights_date(club), by=DESK)
    page.reload()
    expect(page.get_by_role("region", name="My night")).to_be_visible()
    expect(page.get_by_text(notice)).to_be_visible()
    expect(page.locator("tbody tr").nth(7)).to_be_in_viewport(ratio=1)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.locator(".standings").evaluate("table => table.scrollWidth <= table.clientWidth")
    assert fits(page)


@pytest.mark.drill
def test_the_tv_cycles_keeps_its_slide_through_updates_and_counts_down(new_page, club, axe):
    social = start(club, "social-night", names=[f"Player {number}" for number in range(1, 17)])
    round_ = draw_next_round(social.stages.get(), tonights_date(club), by=DESK)
    start_clock(round_, by=DESK)
    play_hand(round_.matches.first())
    tv = new_page(TV)
    tv.clock.install(time=timezone.now() + timedelta(hours=3))
    tv.goto(reverse("tv", args=social.address))
    heading, slide = tv.get_by_role("heading", level=2), tv.locator(".slide:visible")

    expect(heading).to_have_text("Find your table")
    expect(tv.get_by_role("timer")).to_contain_text("19:")
    assert slide.evaluate("slide => slide.scrollHeight <= slide.clientHeight")
    tv.clock.fast_forward(10_000)
    expect(heading).to_have_text("Find your table")  # People are still sitting down.

    tv.get_by_role("button", name="Hold").click()
    tv.get_by_role("button", name="Next").click()
    expect(heading).to_have_text("Live tables")
    play_hand(round_.matches.first())
    call_time(round_, by=DESK)
    tv.clock.fast_forward(30_000)
    expect(slide).to_contain_text("Hand 3")
    expect(tv.get_by_text("Finish the hand")).to_be_visible()
    assert axe(tv) == []


@pytest.mark.drill
def test_the_tv_turns_by_itself_and_goes_to_the_seating_for_a_new_round(new_page, club):
    stage = scheduled(start(club), tonights_date(club), rounds_a_night=3).stages.get()
    play_round(stage, 1)
    playing = list(stage.matches.filter(round__number=2))
    for match in playing:
        play_hand(match)
    tv = new_page(TV)
    tv.clock.install(time=0)
    tv.clock.pause_at(3600)
    tv.goto(stage.competition.url("tv"))
    heading = tv.get_by_role("heading", level=2)
    expect(heading).to_have_text("Find your table")
    for title in ("Live tables", "Find your table", "Standings"):
        tv.clock.fast_forward(10_000)
        expect(heading).to_have_text(title)

    for match in playing:
        enter_score(match, (11, 4), by=DESK)
    tv.clock.resume()

    expect(tv.locator(".rail")).to_contain_text("Round 3")
    assert heading.inner_text().strip() == "Find your table"


@pytest.mark.drill
def test_long_names_keep_their_partners_on_the_tv_and_can_be_read_on_a_phone(new_page, club):
    names = [f"Maximiliana Wolf {number:02}" for number in range(1, 33)]
    social = start(club, "social-night", names=names)
    draw_next_round(social.stages.get(), tonights_date(club), by=DESK)
    tv = new_page({"width": 1920, "height": 1080})
    tv.goto(social.url("tv"))
    lines = tv.locator(".slideshow .seats .name > *")
    is_whole = """parts => parts.every(part => {
      const own = part.getBoundingClientRect(), row = part.closest("li").getBoundingClientRect();
      return own.top >= row.top - 1 && own.bottom <= Math.min(row.bottom + 1, innerHeight)
        && part.scrollWidth <= part.clientWidth;
    })"""

    expect(lines).to_have_count(64)
    assert lines.evaluate_all(is_whole)

    tv.set_viewport_size({"width": 390, "height": 844})
    expect(tv.locator(".name").first).to_have_css("font-size", "17px")
    assert fits(tv)


@pytest.mark.drill
def test_every_page_passes_axe(desktop, sign_in, owner, league, axe):
    play_round(league.stages.get(), 1)
    play_hand(league.stages.get().matches.filter(status="ready").first())
    sign_in(desktop, owner)
    pages = addresses(league) | {"ties": reverse("manage-ties", args=league.address)}
    del pages["calendar"]

    found = {}
    for name, url in pages.items():
        desktop.goto(url)
        found[name] = axe(desktop)

    assert found == {name: [] for name in pages}
