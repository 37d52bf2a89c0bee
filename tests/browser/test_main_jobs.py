"""An organiser's and a player's jobs, in Chromium and in WebKit.

A scorer's are in test_league_night.py.
"""

from datetime import timedelta

import pytest

from leagues.core.tonight import tonights_date
from leagues.mail.links import personal_path
from pitchleague.accounts.signup import first_organiser_path
from tests.browser.conftest import DESKTOP
from tests.cast import PAIRS, scheduled, start
from tests.conftest import PASSWORD
from tests.leagues.absences.scenes import player
from tests.leagues.scores import beat
from tests.leagues.sign_ups.scenes import opened, states

pytestmark = pytest.mark.drill

ANN, BEA, EVE, GUS = PAIRS


def test_an_organiser_goes_from_the_first_account_to_a_payment(new_device):
    desk = new_device(DESKTOP)

    def go_to(job, page=None):
        desk.follow(job, ".jobs a")
        if page:
            desk.follow(page, ".job-pages a")

    def send(button, **typed):
        for name, text in typed.items():
            desk.fill(f"main [name={name}]", text)
        desk.follow(button, "main button")

    def save_score(first, second):
        send("Save the score", **{"game-0-1-total_0": first, "game-0-1-total_1": second})

    desk.open(first_organiser_path())
    send("Make my account", name="Olive", email="olive@example.org", password=PASSWORD)
    send("Start the club", name="Elks")
    desk.shows("Before your first night")
    desk.follow("Weekly league")
    desk.fill("[name=names]", "\n".join(PAIRS))
    desk.pick_date("[name=first_night]", "2026-06-10")
    send("Create", name="Winter")

    desk.follow("Print the schedule")
    desk.shows("Round 3")
    desk.back()
    go_to("Tonight", "Table cards")
    desk.shows("Print all 2")

    go_to("Tonight")
    desk.follow("Open round 1")
    desk.follow("Table 1", ".match a")
    save_score(11, 4)
    desk.shows("11 to 4")
    save_score(6, 11)
    desk.follow("Back to the night")
    desk.has(".match.over .match-side b", ["6", "11"])

    go_to("Season")
    desk.follow(among="[aria-label='Call off the night of round 2']")
    send("Call it off", reason="Snow")
    send("Go ahead")
    desk.shows("Wednesday, June 17 is off")

    go_to("Money")
    desk.follow("Turn on fees and prizes")
    send("Save", entry_fee=20)
    desk.follow(BEA, "#accounts a")
    send("Record it", amount=15)
    go_to("Money")
    desk.has("#accounts tfoot b", ["$80.00", "$15.00", "$65.00"])

    desk.tap(among=".switcher summary")
    desk.follow("All competitions")
    desk.has("main .list a", ["Winter"])
    desk.follow("Players’ view")
    desk.shows("Wednesday, June 17 is called off: Snow")
    desk.shows(GUS, "tbody tr:first-child")


def test_a_player_finds_their_night_says_they_are_away_signs_up_and_gets_help(new_device, club):
    league = scheduled(start(club), tonights_date(club) + timedelta(days=1))
    cup = opened(start(club, "knockout", [ANN], name="Cup"), places=4)
    phone = new_device()

    phone.open(league.get_absolute_url())
    phone.follow("Playing? Pick your name")
    phone.follow("Hal")
    phone.shows(f"Against {ANN}", ".my-night:not([hidden])")
    beat(league, GUS, ANN, (11, 2))
    phone.shows("1st of 4", ".my-night:not([hidden])")
    phone.shows(GUS, "tbody tr.mine:first-child")
    phone.follow("Schedule")
    phone.shows("Thursday, June 25")

    phone.open(personal_path(player("Bea")))
    phone.follow(among="button[value=away]")
    phone.shows("away on Thursday, June 11", "[role=status]")
    assert league.nights.first().absences.get().player.name == "Bea"

    phone.open(cup.get_absolute_url())
    phone.fill("[name=name_1]", "Ida")
    phone.fill("[name=name_2]", "Jo")
    phone.follow("Sign up", "main button")
    phone.shows("You are in.")
    assert states(cup) == {"Ida & Jo": "in"}

    phone.follow("Help")
    phone.until(".help :target", bool)
    phone.follow("‹ All help")
    phone.follow(among=".help a[href^='/help/scoring/']")
    phone.shows("On this page")
