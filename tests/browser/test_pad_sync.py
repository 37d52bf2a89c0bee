"""No signal, lost answers and two phones. The origin is not secure, except where one says so."""

import pytest
from playwright.sync_api import expect

from leagues.matches.services.rounds import close_round, open_round
from scoring.models import Game
from tests.browser.pad import SMALL, Pad, quick_game
from tests.cast import DESK


def stored(game):
    game.refresh_from_db()
    return game.totals, game.hands_played, game.held


def test_a_whole_game_scored_offline_arrives_after_the_tab_was_closed(phone):
    game = quick_game()
    pad = Pad(phone, game.get_scoring_url())
    assert not phone.evaluate("isSecureContext")
    # The pad fetches its own address, for the browser's cache.
    phone.wait_for_function("() => performance.getEntriesByName(location.href).length")
    pad.go_offline()
    pad.hand("Bea", 4, Game="Ann & Cal")
    pad.hand("Ann", 2)
    address, device = phone.url, phone.context
    phone.close()

    pad.page = device.new_page()
    pad.page.goto(address)
    pad.has_totals(5, -4)
    pad.hand("Ann", 2)
    pad.hand("Cal", 3)
    pad.shows("Game to Ann & Cal")
    pad.shows("4 unsent")
    pad.page.close()
    assert stored(game) == ([0, 0], 0, 0)

    device.set_offline(False)
    Pad(device.new_page(), address)

    assert stored(game) == ([13, -4], 4, 0)


def test_an_answer_lost_after_the_server_committed_doubles_nothing(phone):
    game = quick_game()
    pad = Pad(phone, game.get_scoring_url())
    phone.evaluate(
        """() => {
          const real = fetch;
          window.fetch = async (url, options) => {
            const answer = await real(url, options);
            if (options.method !== "POST") return answer;
            window.fetch = real;
            throw new TypeError("The answer was lost");
          };
        }"""
    )

    pad.hand("Ann", 2)
    pad.shows("No signal")
    pad.shows("1 unsent")
    assert stored(game) == ([4, 0], 1, 0)
    pad.poll()

    pad.shows("All sent")
    pad.has_totals(4, 0)
    assert game.hands.count() == 1


@pytest.mark.drill
def test_a_hotspots_welcome_page_is_not_taken_for_the_server(phone):
    pad = Pad(phone, quick_game().get_scoring_url())
    phone.route("**/hands/", lambda route: route.fulfill(body="<h1>Welcome</h1>"))

    pad.hand("Ann", 2)

    pad.shows("No signal")
    pad.shows("1 unsent")


@pytest.mark.drill
def test_a_hand_that_cannot_be_stored_is_not_shown_as_entered(phone):
    pad = Pad(phone, quick_game().get_scoring_url())
    pad.tap("Ann", 2)
    phone.evaluate(
        "() => { IDBObjectStore.prototype.put = function () { this.transaction.abort() } }"
    )

    phone.locator(".save").click()

    pad.shows("it is not saved")
    pad.has_totals(0, 0)


@pytest.mark.drill
def test_two_phones_that_disagree_lose_nothing(phone, new_page, axe):
    game = quick_game()
    first, second = (Pad(page, game.get_scoring_url()) for page in (phone, new_page(SMALL)))
    second.go_offline()
    for pad in (first, second):
        pad.hand("Ann", 2)
    first.hand("Bea", 3)
    second.hand("Bea", 3, Low="Ann & Cal")
    second.hand("Cal", 2)
    first.shows("All sent")

    second.go_online()
    for pad in (second, first):
        pad.poll()
        pad.shows("Two versions of hand 2")
        pad.shows("High, Low, Jack and Game to Bea & Dov")
        pad.shows("Low to Ann & Cal; High, Jack and Game to Bea & Dov")
    assert axe(first.page) == []
    second.tap("Use this phone’s")

    for pad in (second, first):
        pad.poll()
        pad.has_totals(9, 3)
    assert stored(game) == ([9, 3], 3, 0)


@pytest.mark.drill
def test_the_same_hand_on_two_phones_counts_once_whoever_is_slower(phone, new_page):
    game = quick_game()
    quick, slow = (Pad(page, game.get_scoring_url()) for page in (phone, new_page(SMALL)))

    slow.tap("Ann", 2)
    quick.hand("Ann", 2)
    slow.shows("From another phone: Ann bid 2")
    slow.save()
    slow.shows("All sent")

    quick.hand("Bea", 2)
    slow.has_totals(4, 4)
    slow.tap("Bea", 2)
    slow.page.locator(".save").click()
    slow.tap("It is the same hand")

    expect(slow.button("Ann")).to_be_visible()
    assert stored(game) == ([4, 4], 2, 0)


@pytest.mark.drill
def test_two_phones_share_the_dealer_and_are_asked_about_each_others_hands(phone, new_page, axe):
    game = quick_game()
    first, second = (Pad(page, game.get_scoring_url()) for page in (phone, new_page()))
    first.hand("Ann", 2)
    first.tap("Dealer Bea")
    first.page.get_by_role("dialog").get_by_role("button", name="Dov").click()
    expect(second.button("Dealer Dov")).to_be_visible()

    second.page.reload()
    second.tap("Ann", 2)
    second.tap("Bea & Dov", group="Low")
    second.page.locator(".save").click()
    expect(second.page.get_by_role("dialog")).to_contain_text("Hand 1, from another phone")
    assert axe(second.page) == []
    second.tap("The same hand: use mine")
    second.shows("Hand 1 is corrected")
    second.shows("All sent")
    first.poll()
    first.has_totals(3, 1)

    for pad, point in ((first, "High"), (second, "Game")):
        pad.tap("1 Ann bid 2")
        pad.tap("Bea & Dov", group=point)
    first.save()
    first.shows("All sent")
    second.poll()
    second.has_totals(2, 2)
    second.save()
    second.shows("High and Low to Bea & Dov")
    second.shows("Low and Game to Bea & Dov")
    assert axe(second.page) == []
    second.tap("Keep the sheet as it is")

    expect(second.page.locator(".clash")).to_have_count(0)
    assert stored(game) == ([2, 2], 1, 0)


@pytest.mark.drill
def test_a_disagreement_that_arrives_after_the_rematch_began_is_settled_from_it(
    phone, new_page, axe
):
    game = quick_game()
    first, second = (Pad(page, game.get_scoring_url()) for page in (phone, new_page()))
    second.go_offline()
    second.hand("Bea", 3)
    for _ in range(3):
        first.hand("Ann", 2)
    first.tap("Rematch")
    first.has_totals(0, 0)

    second.go_online()
    first.shows("An earlier game has hands to settle")
    assert axe(first.page) == []
    first.page.get_by_role("link", name="Show it").click()
    first.tap("Keep the sheet’s")

    second.has_totals(12, 0)
    assert stored(game) == ([12, 0], 3, 0)


@pytest.mark.drill
def test_hands_that_were_set_aside_stay_on_the_phone_and_can_be_sent_again(phone, axe):
    game = quick_game()
    pad = Pad(phone, game.get_scoring_url())
    game.scorers.update(key="revoked")
    pad.hand("Ann", 2, Low="Bea & Dov")

    pad.tap("Set them aside")
    pad.shows("Ann bid 2. High, Jack and Game to Ann & Cal; Low to Bea & Dov")
    assert axe(phone) == []
    phone.goto(game.get_scoring_url())
    pad.tap("Send again")

    pad.shows("All sent")
    assert stored(game) == ([3, 1], 1, 0)


def test_a_phone_offline_across_a_change_of_round_keeps_its_hands_in_their_game(phone, league):
    rounds = list(league.stages.get().rounds.all())
    open_round(rounds[0], by=DESK)
    pad = Pad(phone, f"/t/{league.tables.get(number=1).key}/")
    pad.shows("Round 1 · Table 1")
    old = Game.objects.get()
    pad.go_offline()
    pad.hand(old.sides[0][0], 2)
    close_round(rounds[0], by=DESK)
    open_round(rounds[1], by=DESK)
    pad.hand(old.sides[0][0], 3)

    pad.go_online()
    pad.shows("This game is closed. 2 late lines will go to the organiser.")
    pad.shows(f"{old.sides[0][0]} bid 3")
    pad.tap("Go to the next game")
    phone.get_by_role("button", name="Round 2 · Table 1").click()

    pad.shows("Round 2 · Table 1")
    assert stored(old) == ([0, 0], 0, 2)
    assert not Game.objects.exclude(pk=old.pk).get().hands.exists()


@pytest.mark.drill
def test_the_losers_confirm_on_the_same_phone(phone, league):
    league.asks_confirmation = True
    league.save()
    match = league.stages.get().matches.first()
    pad = Pad(phone, f"/m/{match.key}/")
    winners, losers = Game.objects.get().sides
    for _ in range(3):
        pad.hand(winners[0], 2)

    pad.shows(f"{' & '.join(losers)}: is this right?")
    pad.tap("Confirm")

    pad.shows("Confirmed.")
    expect(pad.button("Undo")).to_have_count(0)


@pytest.mark.drill
def test_the_live_page_follows_the_game_and_keeps_its_history_open(phone, desktop):
    game = quick_game()
    pad = Pad(phone, game.get_scoring_url())
    pad.hand("Ann", 2)
    pad.shows("All sent")
    desktop.goto(game.get_absolute_url())
    desktop.get_by_text("Who changed what").click()

    pad.hand("Bea", 2)

    expect(desktop.get_by_text("Hand 2: Bea bid 2")).to_be_visible()
    expect(desktop.get_by_text("Who changed what")).to_be_focused()


@pytest.mark.drill
def test_under_https_the_app_opens_and_reloads_offline_and_keeps_the_screen_awake(phone, site):
    phone.add_init_script("navigator.wakeLock.request = async (kind) => { window.awake = kind }")
    pad = Pad(phone, site.secure_url + quick_game().get_scoring_url())
    phone.evaluate("navigator.serviceWorker.ready")
    devtools = phone.context.new_cdp_session(phone)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    devtools.send("Network.clearBrowserCache")
    pad.go_offline()
    pad.hand("Ann", 2)

    phone.goto(site.secure_url)
    phone.get_by_role("link", name="Ann & Cal v Bea & Dov · 1 unsent").click()
    phone.reload()

    pad.has_totals(4, 0)
    assert phone.evaluate("awake") == "screen"
