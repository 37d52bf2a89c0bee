"""A league night from table cards to standings, in Chromium and in WebKit."""

import pytest

from leagues.core.tonight import tonights_date
from scoring.models import Game
from tests.browser.conftest import DESKTOP
from tests.browser.devices import Scorer
from tests.cast import scheduled, start
from tests.conftest import PASSWORD


@pytest.mark.drill
def test_a_league_night_runs_from_table_cards_to_standings(new_device, club, owner):
    league = scheduled(start(club, length=7), tonights_date(club), rounds_a_night=2)
    league.asks_confirmation = True
    league.save(update_fields=["asks_confirmation"])
    tonight = league.stages.get().matches.filter(round__number__lte=2)
    sides = {
        (match.round.number, match.table.number): [side.name for side in match.sides.all()]
        for match in tonight
    }
    desk, phone = new_device(DESKTOP), new_device()
    pad = Scorer(phone)

    def first_side_takes_four(round_, table, total):
        pad.bid(sides[round_, table][0].split()[0], 2)
        pad.save()
        pad.has_sent(total, 0)

    def confirm():
        phone.follow("Confirm")
        phone.shows("Confirmed.")

    def type_slip(table, first, second):
        slip = f".slip-row[data-table='{table}']"
        desk.follow("Tonight")
        desk.follow("Type slips")
        desk.fill(f"{slip} .scores label:first-child input", first)
        desk.fill(f"{slip} .scores label:last-child input", second)
        desk.tap("Save", f"{slip} button")
        desk.shows("Every slip is in")
        desk.follow("Back to the desk")
        desk.shows("Every table has finished")

    desk.open("/c/elks/winter/manage/cards/")
    desk.fill("[name=username]", owner.email)
    desk.fill("[name=password]", PASSWORD)
    desk.follow("Sign in", "main button")
    desk.shows("Print all 2")

    phone.open(f"/t/{league.tables.get(number=1).key}/")
    phone.shows("Nothing to score at Table 1 yet")
    desk.follow("Tonight")
    desk.follow("Open round 1")
    phone.follow("Try again")
    phone.shows("Round 1 · Table 1")
    pad.bid(sides[1, 1][1].split()[0], 2)
    pad.save()
    pad.has_sent(0, 4)
    phone.tap("Undo")
    pad.has_sent(0, 0)
    first_side_takes_four(1, 1, 4)
    phone.open(league.get_absolute_url())
    phone.back()
    pad.has_sent(4, 0)
    first_side_takes_four(1, 1, 8)
    confirm()
    type_slip(2, 7, 3)

    # The two pairs part, so the phone is asked whom to follow.
    desk.follow("Open round 2")
    phone.follow(among="form[action$='/next/'] button")
    phone.shows("Which game are you in?")
    phone.follow("Round 2 · Table 2")
    phone.shows("Round 2 · Table 2")
    first_side_takes_four(2, 2, 4)
    first_side_takes_four(2, 2, 8)
    confirm()
    phone.follow("Standings")
    phone.shows("Pct")

    # The standings that are open on the phone take in the last result.
    type_slip(1, 5, 7)
    desk.follow("Close round 2")
    desk.follow("See the standings")
    winners = [sides[1, 1][0], sides[1, 2][0], sides[2, 2][0], sides[2, 1][1]]
    wins = {pair: str(winners.count(pair)) for pair in (*sides[1, 1], *sides[1, 2])}
    assert sorted(wins.values()) == ["0", "1", "1", "2"]

    def are_the_wins(cells):
        names = (name.removesuffix("†") for name in cells[::2])
        return dict(zip(names, cells[1::2], strict=True)) == wins

    for device in (desk, phone):
        device.until("td.who summary b, td.ranked", are_the_wins)
    games = Game.objects.filter(finished=True)
    assert sorted(game.totals for game in games) == [[5, 7], [7, 3], [8, 0], [8, 0]]
    assert not Game.objects.exclude(held=0).exists()
