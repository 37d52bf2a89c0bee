import pytest
from django.urls import reverse

from leagues.fees.money import read_money
from leagues.fees.queries import purse_of, treasurers_sheet
from leagues.matches.services.results import enter_score
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT

FEES = {"symbol": "$", "entry_fee": "20", "night_fee": "2.50"}
PRIZES = {"prize_0": "5.01", "prize_1": "70%", "prize_2": "30%"}


def url(league, name, *more):
    return reverse(name, args=[*league.address, *more])


def tick(desk, league, number, paid="yes"):
    desk.post(f"{url(league, 'fee-tick', number)}?day={FIRST_NIGHT}&paid={paid}")


def sheet(league):
    return treasurers_sheet(purse_of(league))


@pytest.mark.parametrize(
    ("text", "cents"),
    [("12", 1200), ("$12.5", 1250), ("12,50 €", 1250), ("−$3", -300), ("0.29", 29)],
)
def test_amounts_as_people_write_them(text, cents):
    assert read_money(text) == cents


@pytest.mark.parametrize("text", ["1,250", "1.250", "lots", "1e3", "12.3.4"])
def test_an_amount_is_never_guessed(text):
    with pytest.raises(Refusal, match="not an amount"):
        read_money(text)


def test_fees_are_off_until_turned_on(desk, league):
    assert "Turn on fees" in desk.get(url(league, "fees")).text
    assert "fees/1/tick" not in desk.get(url(league, "manage")).text


def test_the_tick_at_check_in_settles_what_is_owed_once_and_can_be_taken_back(desk, league):
    desk.post(url(league, "fee-settings"), FEES)
    assert "$22.50" in desk.get(url(league, "manage")).text

    tick(desk, league, 1)
    tick(desk, league, 1)
    assert (sheet(league).paid_in, sheet(league).due) == (2250, 6000)

    tick(desk, league, 1, paid="")
    assert (sheet(league).paid_in, sheet(league).due) == (0, 8250)


def test_the_sheet_balances_with_ties_split_to_the_cent(desk, league):
    desk.post(url(league, "fee-settings"), FEES | PRIZES)
    desk.post(url(league, "own-fee", 4), {"amount": "0"})
    for number in (1, 2, 3):
        tick(desk, league, number)
    for match in league.stages.first().matches.filter(round__number=1):
        enter_score(match, [11, 5], by=DESK)

    books = sheet(league)

    assert (books.owed, books.paid_in, books.due) == (7000, 6750, 250)
    assert [payout.amount for payout in books.payouts] == [3125, 3124, 251, 250]
    assert books.left == 0
    assert "$31.25" in desk.get(url(league, "fees")).text


def test_shares_over_the_whole_are_refused_and_what_was_typed_stays(desk, league):
    page = desk.post(url(league, "fee-settings"), FEES | PRIZES | {"prize_3": "10%"})

    assert "add up to 110%" in page.text
    assert 'value="70%"' in page.text
    assert purse_of(league) is None


def test_a_payment_can_be_recorded_and_struck_out(desk, league):
    desk.post(url(league, "fee-settings"), FEES)
    desk.post(url(league, "fee-account", 2), {"amount": "7.25", "day": FIRST_NIGHT})
    assert sheet(league).paid_in == 725

    desk.post(url(league, "strike-out", 2, league.entries.get(number=2).payments.get().pk))

    assert sheet(league).paid_in == 0
    assert league.changes.first().before == "$7.25"
