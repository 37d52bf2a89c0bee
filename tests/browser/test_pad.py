"""The pad at the table: few taps, one screen, every kind of line."""

import re
from datetime import UTC, datetime, timedelta
from statistics import mean

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from leagues.matches.services.rounds import open_round
from leagues.nights.services.clock import call_time
from scoring.engine import PRESETS, Played
from scoring.engine.simulation import simulate_game
from scoring.services import record_final
from tests.browser.pad import SIDES, SMALL, Pad, quick_game
from tests.cast import DESK

NAMES = ["Ann & Cal", "Bea & Dov"]
LONG_SIDES = [["Margaret Hale", "Christopher Wren"], ["Bartholomew Roberts", "Wilhelmina Murray"]]
BLOCKING = {"Document", "Script", "Stylesheet"}
SHOWS_EVERY_COLUMN = "sheet => sheet.scrollWidth <= sheet.clientWidth"
MEASURE = """() => {
  const buttons = [...document.querySelectorAll(".table-top button")];
  return {
    height: document.querySelector(".table-top").getBoundingClientRect().height,
    width: document.documentElement.scrollWidth,
    smallest: Math.min(...buttons.flatMap((button) => [button.offsetWidth, button.offsetHeight])),
  };
}"""


@pytest.fixture
def page(new_page):
    return new_page(SMALL, has_touch=True)


def test_a_quick_game_from_the_home_page_to_a_rematch(page):
    page.goto("/")
    page.get_by_role("button", name="Start a game").click()
    pad = Pad(page)
    pad.tap("Us", 3)
    pad.tap("Them", group="Low")
    pad.tap("None", group="Jack")
    expect(page.locator(".save")).to_have_text("Save Us set: −3. Them +1")
    pad.save()
    expect(page.locator(".set")).to_have_text("−3, set")
    for _ in range(3):
        pad.hand("Them", 2)
    pad.shows("Game to Them")

    pad.tap("Rematch")
    for _ in range(3):
        pad.hand("Us", 2)

    pad.shows("Games won: Us 1, Them 1")


@pytest.mark.drill
def test_a_quick_game_with_names_and_house_rules_and_a_ruling_from_the_referee(page):
    page.goto("/")
    page.get_by_label("Game").select_option("auction")
    page.get_by_role("button", name="Add names or house rules first").click()
    page.get_by_label("Who is playing").fill("Ann & Cal\n\nBea and Dov")
    page.get_by_text("Change the house rules").click()
    page.get_by_label("Play to").fill("21")
    page.get_by_role("button", name="Start the game").click()
    pad = Pad(page)
    pad.shows("needs 21")
    pad.tap("Auction Pitch House rules")
    pad.shows("The game is to 21")
    pad.tap("Close", "Dov", 2, "Spades")

    page.get_by_role("link", name="Ask the referee").click()
    expect(page.get_by_text("Dov bid 2, spades trump")).to_be_visible()
    page.wait_for_load_state()
    for suit in ("spades", "hearts", "clubs"):
        for rank in ("ace", *range(2, 9)):
            page.get_by_role("button", name=f"{rank} of {suit}").click()
    page.get_by_role("link", name="Put it on the sheet").click()
    pad.save()

    pad.has_totals(1, 2)


def buttons_for(row, preset):
    """The name and group of each button that enters this hand, before Save."""
    assert isinstance(row.line, Played)
    side = row.bidders[0]
    yield from ((row.line.bidder, None), (row.line.bid, None))
    if preset == "ten-point":
        yield row.taken[side], f"{NAMES[side]} took"
        return
    for point in PRESETS[preset].rules.points:
        if (to := row.points.get(point.key)) != side:
            nobody = "Tied" if point.key == "game" else "None"
            yield nobody if to is None else NAMES[to], point.label


@pytest.mark.drill
@pytest.mark.parametrize(("preset", "most"), [("four-point", 5), ("ten-point", 4)])
def test_a_hand_takes_few_taps_and_no_typing(page, preset, most):
    """Counts every hand of 12 games, and enters those that need a new button or a new sequence."""
    games = (simulate_game(PRESETS[preset].rules, SIDES, seed) for seed in range(12))
    pad = Pad(page, quick_game(preset, target=None).get_scoring_url())
    taps, tried, totals = [], set(), [0, 0]
    for row in (row for game in games for row in game.rows):
        buttons = list(buttons_for(row, preset))
        taps.append(len(buttons) + 1)
        if new := {*buttons, tuple(group for _, group in buttons)} - tried:
            tried |= new
            for name, group in buttons:
                pad.tap(name, group=group)
            pad.save()
            totals = [total + change for total, change in zip(totals, row.change, strict=True)]
            pad.has_totals(*totals)

    print(f"{preset}: {mean(taps):.2f} taps a hand over {len(taps)} hands")
    assert mean(taps) <= most


@pytest.mark.parametrize(
    "preset",
    [
        pytest.param(key, marks=() if key == "four-point" else pytest.mark.drill)
        for key, preset in PRESETS.items()
        if preset.sides == 2
    ],
)
def test_one_small_screen_holds_totals_and_entry(page, preset):
    pad = Pad(page, quick_game(preset, LONG_SIDES).get_scoring_url())
    steps = [page.evaluate(MEASURE)]
    if lowest := PRESETS[preset].rules.min_bid:
        pad.tap("Christopher", lowest)
        expect(page.locator(".save")).to_be_visible()
        if page.locator(".numbers").count():
            page.locator(".numbers button").first.click()
            expect(page.locator(".numbers [aria-pressed=true]")).to_have_count(1)
        steps.append(page.evaluate(MEASURE))

    for step in steps:
        assert (step["height"] <= 640, step["width"], step["smallest"] >= 48) == (True, 360, True)


@pytest.mark.drill
def test_it_works_at_twice_the_text_size(page):
    pad = Pad(page, quick_game(sides=LONG_SIDES).get_scoring_url())
    page.evaluate("document.documentElement.style.fontSize = '212.5%'")
    widths = [page.evaluate(MEASURE)["width"]]
    pad.tap("Margaret", 2)
    widths.append(page.evaluate(MEASURE)["width"])
    pad.save()

    pad.has_totals(4, 0)
    assert [*widths, page.evaluate(MEASURE)["width"]] == [360] * 3


def test_undo_and_a_correction_that_ends_the_game_sooner(page):
    game = quick_game()
    pad = Pad(page, game.get_scoring_url())
    pad.hand("Ann", 4, Low="Bea & Dov")
    for bidder in ("Cal", "Ann", "Bea"):
        pad.hand(bidder, 2)
    for name, totals in [
        ("Undo", (4, 1)),
        ("Undo", (0, 1)),
        ("Put it back", (4, 1)),
        ("Put it back", (4, 5)),
    ]:
        pad.tap(name)
        pad.has_totals(*totals)

    pad.tap("1 Ann bid 4")
    pad.tap("Ann & Cal", group="Low")
    pad.shows("at hand 3, so 1 later line will not count")
    pad.save()

    pad.shows("Kept, but no longer counted: hand 4")
    pad.shows("All sent")
    game.refresh_from_db()
    assert (game.totals, game.winners) == ([12, 0], [0])


@pytest.mark.drill
def test_dealer_seats_pass_penalty_game_counter_and_time(page):
    game = quick_game("auction")
    pad = Pad(page, game.get_scoring_url())
    pad.tap("Dealer Ann", "We sit in another order")
    for name in ("Cal", "Bea", "Ann"):
        page.get_by_role("dialog").get_by_role("button", name=name).click()
    pad.tap("All passed")
    expect(pad.button("Dealer Bea")).to_be_visible()
    pad.tap("More", "Penalty", *["Bea & Dov: one less"] * 2, "Renege", "Save the penalty")
    pad.has_totals(0, -2)

    pad.tap("More", "Time is called", "Finish the hand in progress first", "Ann", 2, "Hearts")
    pad.tap("Count Game")
    pad.tap("A", "K", group="Ann & Cal")
    pad.tap(10, group="Bea & Dov")
    pad.tap("Game to Bea & Dov")
    pad.save()

    pad.shows("Time was called")
    pad.shows("All sent")
    game.refresh_from_db()
    assert (game.totals, game.reason, game.seating) == ([3, -1], "time", [2, 1, 0, 3])


@pytest.mark.drill
def test_a_called_partner_a_double_moon_and_nine_who_play_alone(page):
    players = [[name] for name in ["Ann", "Bea", "Cal", "Dov", "Eve", "Fay", "Gus", "Hal", "Ida"]]
    pad = Pad(page, quick_game("call-partner", players[:5]).get_scoring_url())
    pad.tap("Bea", 6, "Eve", 7)
    pad.save()
    pad.has_totals(3, 7, 3, 3, 7)
    assert page.locator(".score-sheet").evaluate(SHOWS_EVERY_COLUMN)

    pad = Pad(page, quick_game("ten-point-31").get_scoring_url())
    pad.tap("Dov", "Double moon", 9)
    pad.save()
    pad.has_totals(1, -62)

    pad = Pad(page, quick_game(sides=players).get_scoring_url())
    pad.hand("Ida", 2, Low="Bea", Game="Fay")
    pad.has_totals(0, 1, 0, 0, 0, 1, 0, 0, 2)
    assert page.locator(".score-sheet").evaluate(SHOWS_EVERY_COLUMN)


@pytest.mark.drill
def test_counts_that_cannot_say_who_went_out_first_ask_for_the_points(page):
    pad = Pad(page, quick_game(target=2, going_out="count_in_order").get_scoring_url())
    pad.tap("Ann", 2, "Just a count")
    pad.tap(2, group="Ann & Cal took")
    pad.tap(2, group="Bea & Dov took")

    page.get_by_role("button", name="Say who got each point").click()
    for point in ("High", "Low"):
        pad.tap("Bea & Dov", group=point)
    pad.save()

    pad.shows("Game to Bea & Dov")


@pytest.mark.parametrize("lack", ["script", pytest.param("dialog", marks=pytest.mark.drill)])
def test_a_browser_that_cannot_run_the_pad_gets_the_plain_form(new_page, lack):
    page = new_page(SMALL, java_script_enabled=lack != "script")
    page.add_init_script("delete HTMLDialogElement.prototype.showModal")
    page.goto(quick_game().get_scoring_url())

    answers = {"Who bid": "Ann", "The bid": "2", "High": NAMES[0], "Low": NAMES[0]}
    for question, answer in answers.items():
        page.get_by_role("group", name=question).get_by_label(answer).check()
    page.get_by_role("button", name="Save the hand").click()

    expect(page.locator(".total")).to_have_text(["2", "0"])


def test_a_card_takes_two_round_trips_at_first_and_then_one(page, league, site):
    """The pad must open though every request that could only follow its script is left waiting."""
    open_round(league.stages.get().rounds.first(), by=DESK)
    first, second = (f"/t/{table.key}/" for table in league.tables.all()[:2])
    devtools, asked, sizes = page.context.new_cdp_session(page), {}, {}
    devtools.on("Network.requestWillBeSent", lambda sent: asked.update({sent["requestId"]: sent}))
    devtools.on(
        "Network.loadingFinished",
        lambda done: sizes.update({done["requestId"]: done["encodedDataLength"]}),
    )
    devtools.send("Network.enable")
    page.add_init_script("fetch = () => new Promise(() => {})")

    def scan(card):
        asked.clear()
        Pad(page, card).shows("Round 1 · Table")
        expect(page).to_have_url(re.compile(f"{site.url}/g/[^/]+/pad/$"))
        needed = {key: sent for key, sent in asked.items() if sent["type"] in BLOCKING}
        assert not any("redirectResponse" in sent for sent in needed.values())
        return [
            (sent["initiator"]["type"], sizes[key]) for key, sent in needed.items() if sizes[key]
        ]

    (_, document), *files = scan(first)
    assert [by for by, _ in files] == ["parser"] * len(files)
    assert len(files) <= 6, "Plain http has six connections."
    assert 10_000 < document + sum(size for _, size in files) <= 42_000
    assert len(scan(second)) == 1


def test_the_rounds_countdown_keeps_the_servers_time_and_runs_with_no_signal(page, league):
    round_ = league.stages.get().rounds.first()
    open_round(round_, by=DESK)
    round_.clock_ends_at = timezone.now() + timedelta(minutes=59, seconds=59)
    round_.save(update_fields=["clock_ends_at"])
    page.clock.set_fixed_time(1_000_000)
    pad, clock = Pad(page, f"/t/{league.tables.first().key}/"), page.get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"^5\d:\d\d left$"))

    pad.go_offline()
    page.clock.set_fixed_time(1_000_000 + 3600)
    expect(clock).to_have_text("0:00 left")

    call_time(round_, by=DESK)
    pad.go_online()
    pad.shows("Time! Finish this hand")
    expect(clock).to_be_hidden()


@pytest.mark.drill
def test_axe_finds_nothing(page, axe):
    game = quick_game()
    pad = Pad(page, game.get_scoring_url())
    found = axe(page)
    pad.tap("Ann", 4, "Hearts")
    pad.tap("Bea & Dov", group="Low")
    found += axe(page)
    pad.tap("Count Game")
    found += axe(page)
    pad.tap("Close")
    pad.save()
    for _ in range(3):
        pad.hand("Bea", 2)
    pad.shows("All sent")
    found += axe(page)
    for path in ("/", game.get_absolute_url(), f"/g/{game.pk}/form/?kind=final"):
        page.goto(path)
        found += axe(page)

    assert found == []


def test_the_history_is_in_the_readers_own_time(new_page):
    game = quick_game()
    record_final(game, [11, 4], by=DESK)
    game.hands.update(at=datetime(2026, 1, 7, 2, 30, tzinfo=UTC))
    page = new_page(timezone_id="America/Chicago", locale="en-US")

    page.goto(game.get_absolute_url())

    expect(page.locator("time")).to_contain_text("Jan 6, 2026, 8:30")


def test_the_screen_is_kept_awake_by_a_browser_that_allows_it_only_after_a_tap(page):
    page.add_init_script("""
      addEventListener("pointerdown", () => { window.tapped = true });
      navigator.wakeLock = {
        async request(kind) {
          if (!window.tapped) throw new DOMException("", "NotAllowedError");
          document.body.dataset.awake = kind;
        },
      }""")
    pad = Pad(page, quick_game().get_scoring_url())

    pad.tap("Ann")

    expect(page.locator("body")).to_have_attribute("data-awake", "screen")
