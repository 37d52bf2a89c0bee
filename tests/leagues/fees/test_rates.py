"""A fee holds from a date."""

from datetime import timedelta

import pytest

from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.nights import finish_night
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.fees.queries import purse_of, treasurers_sheet
from leagues.fees.services import set_fees, turn_fees_off
from leagues.matches.services.results import enter_score
from leagues.ranking.prizes import Stake
from tests.cast import DESK, scheduled, start
from tests.leagues.scores import play_hand, play_round

WEEK = timedelta(weeks=1)
FEES = "/api/v1/clubs/elks/competitions/winter/fees/"
HALF = Stake(share=5000)


@pytest.fixture
def tonight(club):
    return tonights_date(club)


@pytest.fixture
def league(club, tonight):
    """Two nights are played, and the third is tonight."""
    league = scheduled(start(club), first_night=tonight - 2 * WEEK)
    for number in (1, 2):
        play_round(league.stages.get(), number)
    return league


def charge(league, night, entry=0, prize=HALF, starts=None):
    fees = {"symbol": "$", "entry_fee": entry, "night_fee": night, "stakes": {0: prize}}
    set_fees(league, **fees, starts=starts, by=DESK)


def owed(league):
    return [account.owes for account in treasurers_sheet(purse_of(league)).accounts]


def prizes(league):
    """Each night's, in order."""
    nights = {}
    for payout in treasurers_sheet(purse_of(league)).payouts:
        nights[payout.reason] = nights.get(payout.reason, 0) + payout.amount
    return list(nights.values())


def test_raising_the_night_fee_leaves_past_nights_and_their_prizes(desk, league):
    desk.post(league.url("fee-settings"), {"symbol": "$", "night_fee": "2", "prize_0": "50%"})
    desk.post(league.url("fee-settings"), {"symbol": "$", "night_fee": "3", "prize_0": "50%"})
    assert (owed(league), prizes(league)) == ([400] * 4, [400, 400])
    assert "$7.00" in desk.get(league.url("manage")).text

    play_round(league.stages.get(), 3)

    assert (owed(league), prizes(league)) == ([700] * 4, [400, 400, 600])
    assert "$2.00 a night before Jun 10, 2026" in desk.get(league.url("fees")).text


@pytest.mark.parametrize("finished", [False, True])
def test_a_change_after_play_has_begun_starts_the_next_day(desk, league, tonight, finished):
    charge(league, 200)
    assert "empty to start on Jun 10, 2026" in desk.get(league.url("fee-settings")).text
    if finished:
        finish_night(league.nights.get(date=tonight), by=DESK)
    else:
        play_hand(league.stages.get().matches.last())
    assert "empty to start on Jun 11, 2026" in desk.get(league.url("fee-settings")).text

    desk.post(league.url("fee-settings"), {"symbol": "$", "night_fee": "3", "prize_0": "9"})

    assert "prizes, from Jun 11, 2026" in desk.get(league.url("fees")).text
    for match in league.stages.get().matches.filter(round__number=3):
        enter_score(match, (11, 7), by=DESK)
    assert (owed(league), prizes(league)) == ([600] * 4, [400] * 3)


@pytest.mark.parametrize(("new", "third"), [(Stake(amount=1000), [1000]), (Stake(), [])])
def test_changing_the_nightly_prize_leaves_those_already_won(league, new, third):
    charge(league, 200)
    charge(league, 200, prize=new)
    play_round(league.stages.get(), 3)

    assert prizes(league) == [400, 400, *third]


def test_a_new_entry_fee_is_for_those_who_have_yet_to_play_or_pay(league):
    charge(league, 0, entry=1000, prize=Stake())
    charge(league, 0, entry=1500, prize=Stake())
    add_entries(league, [Roster(("Yan", "Zed"))], by=DESK)

    assert owed(league) == [1000, 1000, 1000, 1000, 1500]


def test_an_earlier_date_mends_a_mistake(league, tonight):
    charge(league, 200)
    charge(league, 3000)
    charge(league, 300)
    assert owed(league)[0] == 400

    charge(league, 300, starts=tonight - WEEK)
    assert owed(league)[0] == 500

    charge(league, 100, starts=tonight - 2 * WEEK)
    assert owed(league)[0] == 200


def test_a_date_alone_puts_off_a_rise_that_began_too_soon(league, tonight):
    charge(league, 200)
    charge(league, 300)
    play_round(league.stages.get(), 3)
    assert owed(league)[0] == 700

    charge(league, 300, starts=tonight + WEEK)

    assert owed(league)[0] == 600


def test_a_dated_change_sent_twice_leaves_other_changes_where_they_are(league, tonight):
    charge(league, 200, entry=1000)
    charge(league, 200, entry=1000, prize=Stake(amount=100))

    for _ in range(2):
        charge(league, 300, entry=1000, prize=Stake(amount=100), starts=tonight - WEEK)
        assert (owed(league)[0], prizes(league)) == (1500, [400, 600])


def test_a_date_moves_no_fee_when_something_else_was_the_reason_to_save(league, tonight):
    charge(league, 200)
    charge(league, 300)
    terms = {"symbol": "$", "entry_fee": 0, "night_fee": 300, "stakes": {0: HALF, 1: HALF}}

    purse = set_fees(league, **terms, starts=tonight - WEEK, by=DESK)
    assert owed(league)[0] == 400

    turn_fees_off(purse, by=DESK)
    set_fees(league, **terms, starts=tonight - WEEK, by=DESK)
    assert owed(league)[0] == 400


def test_a_rise_set_ahead_waits_for_its_date_whatever_else_changes(league, tonight):
    charge(league, 200)
    charge(league, 300, starts=tonight + WEEK)
    charge(league, 300, prize=Stake(amount=100))
    play_round(league.stages.get(), 3)

    assert owed(league)[0] == 600


def test_fees_turned_on_from_a_date_bill_no_earlier_night(league, tonight):
    charge(league, 200, entry=1000, starts=tonight - WEEK)

    assert (owed(league)[0], prizes(league)) == (1200, [400])


def test_the_api_gives_organisers_the_sheet_and_changes_only_what_it_is_sent(api, owner, league):
    assert api.get(FEES).status_code == 401
    api.force_authenticate(owner)
    assert api.get(FEES).json()["in_use"] is False
    first = {"entry_fee": 1000, "night_fee": 200, "prizes": [{"place": 0, "share": 5000}]}
    api.patch(FEES, first, format="json")

    api.patch(FEES, {"night_fee": 300}, format="json")

    sheet = api.get(FEES).json()
    assert (sheet["entry_fee"], sheet["night_fee"], sheet["owed"]) == (1000, 300, 5600)
    assert sheet["earlier"] == [
        {"kind": "night", "before": "2026-06-10", "amount": 200, "share": 0}
    ]
    assert sum(payout["amount"] for payout in sheet["payouts"]) == 800
    for bad in ({"amount": 5}, {"place": 1, "amount": 5, "share": 5}):
        assert api.patch(FEES, {"prizes": [bad]}, format="json").status_code == 400
