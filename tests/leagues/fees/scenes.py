"""Short ways to keep the books."""

from leagues.fees import books
from leagues.fees.queries import purse_of, treasurers_sheet
from leagues.fees.services import set_fees
from leagues.models import NamedPrize
from tests.cast import DESK

FEES = "/api/v1/clubs/elks/competitions/winter/fees/"


def charge(league, **terms):
    usual = {"symbol": "$", "entry_fee": 0, "night_fee": 0, "stakes": {}}
    return set_fees(league, **usual | terms, by=DESK)


def sheet(league):
    return treasurers_sheet(purse_of(league))


def offer(league, kind, amount=0, **more):
    prize = NamedPrize(purse=purse_of(league))
    return books.save_named_prize(prize, kind=kind, amount=amount, **more, by=DESK)


def won(league):
    return [(each.reason, each.entry.name, each.amount) for each in sheet(league).payouts]


def settle(league):
    for each in sheet(league).payouts:
        if each.to_pay:
            books.pay_prize(purse_of(league), each.entry, each.key, each.to_pay, by=DESK)
