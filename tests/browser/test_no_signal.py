"""The installed app, starting games with no signal."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scoring.models import Game
from tests.browser.pad import SIDES, Pad

pytestmark = pytest.mark.drill


@pytest.fixture
def app(new_page, site):
    page = new_page(base_url=site.secure_url)
    page.goto("/")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    return page


def lose_the_signal(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.context.set_offline(True)
    page.context.route("**/*", refuse_the_worker)  # Going offline does not reach it.


def refuse_the_worker(route):
    return route.abort() if route.request.service_worker else route.fallback()


def find_the_signal(page):
    page.context.unroute("**/*")
    page.context.set_offline(False)


def win(pad, bidder):
    pad.has_totals(0, 0)
    for _ in range(3):
        pad.hand(bidder, 2)
    pad.shows("is safe on this phone")


def test_three_games_in_a_row_with_no_signal_reach_the_server_once(app, axe):
    lose_the_signal(app)
    app.get_by_role("button", name="Start a game").click()  # The page is from before.
    app.get_by_role("link", name="Try again").wait_for()
    app.get_by_label("Who is playing").fill("Ann & Cal\nBea")
    app.get_by_role("button", name="Start a game").click()
    expect(app.get_by_role("alert")).to_contain_text("same number of players")
    assert axe(app) == []
    app.get_by_label("Who is playing").fill("Ann & Cal\nBea and Dov")
    app.get_by_role("button", name="Start a game").click()
    pad = Pad(app)
    win(pad, "Ann")
    pad.tap("Rematch")
    expect(pad.button("Dealer Bea")).to_be_visible()
    win(pad, "Bea")
    pad.shows("Games won: Ann & Cal 1, Bea & Dov 1")

    pad.tap("More")
    app.get_by_role("link", name="Rules of Pitch").click()
    app.get_by_role("link", name="How to play").click()
    expect(app.locator(".won .face").first).to_have_css("outline-style", "solid")
    app.get_by_role("link", name="Other games").click()
    app.get_by_role("link", name="Auction Pitch", exact=True).click()
    expect(app.locator(".rules-sheet")).to_be_visible()
    app.get_by_role("link", name="Start a game").click()
    expect(app.get_by_label("Who is playing")).to_have_value("Ann & Cal\nBea & Dov")
    app.get_by_role("button", name="Start a game").click()
    win(pad, "Cal")
    assert not Game.objects.exists()

    starts = []
    app.on("request", lambda sent: sent.url.endswith("/start/") and starts.append(sent))
    find_the_signal(app)
    pad.shows("All sent")
    app.goto("/")
    expect(app.locator(".recent .badge")).to_have_text(["Finished"] * 3)

    first, second = Game.objects.filter(rules_name="Four-point Pitch").order_by("created_at")
    third = Game.objects.get(rules_name="Auction Pitch")
    games = [first, second, third]
    assert [game.totals for game in games] == [[12, 0], [0, 12], [12, 0]]
    assert [(game.sides, game.hands.count()) for game in games] == [(SIDES, 3)] * 3
    assert [game.series for game in games] == [first.pk, first.pk, third.pk]
    assert starts[0].post_data_json["age"] > 0
    assert second.seating == [1, 2, 3, 0]


def test_house_rules_are_remembered_and_a_game_from_the_server_gets_one_rematch(app):
    app.goto("/g/new/")
    app.get_by_text("Change the house rules").click()
    app.get_by_label("Play to").fill("4")
    app.get_by_role("button", name="Start the game").click()
    pad = Pad(app)
    lose_the_signal(app)
    pad.hand("Us", 2)
    pad.shows("is safe on this phone")
    ended = app.url

    pad.tap("Rematch")
    pad.shows("needs 4")
    rematch = app.url
    app.goto(ended)
    pad.tap("Go to the rematch")
    expect(app).to_have_url(rematch)
    pad.shows("needs 4")

    app.goto("/")
    last = app.get_by_role("link", name="Back to the last game")
    expect(last).to_have_attribute("href", urlsplit(rematch).path)
    app.get_by_role("button", name="Start a game").click()
    pad.shows("needs 4")
