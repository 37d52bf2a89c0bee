"""Fees, prizes and payments."""

from datetime import timedelta

from leagues.fees import services as fees
from leagues.fees.queries import purse_of
from leagues.fees.rates import NIGHTLY
from leagues.ranking.prizes import Stake
from tests.cast import DESK
from tests.leagues.seasons.actions.attendance import tonight
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.model_money import attendance

PLACES = {1: Stake(share=60_00), 2: Stake(share=30_00)}


def save_fees(season, starts=None, **changed):
    rates = {kind: season.model.books.rate(kind) for kind in ("entry", "night", "prize")} | changed
    fees.set_fees(
        season.league,
        symbol="$",
        entry_fee=rates["entry"],
        night_fee=rates["night"],
        stakes=PLACES | {NIGHTLY: Stake(share=rates["prize"])},
        consolation_stakes={1: Stake(share=10_00)},
        starts=starts,
        by=DESK,
    )


def _raise(season, starts=None):
    kind = season.pick(["night", "night", "entry", "prize"])
    amount = season.model.books.rate(kind) + 1_25
    season.do(lambda: save_fees(season, starts, **{kind: amount}))
    return kind, amount


@action(weight=2)
def raise_a_fee(season):
    """From tonight or, once its play has begun, from tomorrow."""
    model, today = season.model, season.model.today
    has_totals = any(day == today for day, _ in model.night_totals)
    has_begun = has_totals or model.night_state(today, season.rows) in {"begun", "over"}
    model.books.change(*_raise(season), today + timedelta(days=has_begun))


@action()
def raise_a_fee_from_a_date(season):
    starts = season.model.today + timedelta(days=season.pick([-7, 0, 3]))
    season.model.books.change(*_raise(season, starts), starts)
    season.step.since = starts


@action()
def turn_fees_off_and_on(season):
    season.do(lambda: fees.turn_fees_off(purse_of(season.league), by=DESK))
    season.do(lambda: save_fees(season))
    season.step.changes_nothing = True


@action()
def give_an_entry_its_own_fee(season):
    entry, amount = season.pick(season.model.rosters), season.pick([0, 5_00, None])
    purse, own_fees = purse_of(season.league), season.model.books.own_fees
    season.do(lambda: fees.set_own_fee(purse, season.entry(entry), amount, by=DESK))
    own_fees.pop(entry, None)
    if amount is not None:
        own_fees[entry] = amount


@action()
def take_a_payment(season):
    model, purse = season.model, purse_of(season.league)
    entry, amount = season.pick(model.rosters), season.pick([10_01, 25_00, -3_00])
    season.do(lambda: fees.record_payment(purse, season.entry(entry), amount, model.today, by=DESK))
    model.books.payments.append((entry, model.today, amount, False))


@action(follows=take_a_payment)
def strike_out_a_payment(season):
    payments, purse = season.model.books.payments, purse_of(season.league)
    entry, day, amount, ticked = struck = season.pick(payments)
    payment = season.entry(entry).payments.filter(date=day, amount=amount, ticked=ticked).first()
    season.do(lambda: fees.remove_payment(purse, payment, by=DESK))
    payments.remove(struck)


@action()
def tick_as_paid(season):
    model, books, purse = season.model, season.model.books, purse_of(season.league)
    day, entry = tonight(season), season.pick(model.field.active)
    season.do(lambda: fees.tick_paid(purse, season.entry(entry), day, paid=True, by=DESK))
    model.tick([entry])
    nights = [night for night, own in attendance(model, season.rows) if own == entry]
    if (due := books.owes(entry, nights, day) - books.paid(entry)) > 0:
        books.payments.append((entry, day, due, True))


@action(follows=tick_as_paid)
def untick_as_paid(season):
    books, purse = season.model.books, purse_of(season.league)
    entry, day, *_ = season.pick(payment for payment in books.payments if payment[3])
    season.do(lambda: fees.tick_paid(purse, season.entry(entry), day, paid=False, by=DESK))
    books.payments = [each for each in books.payments if not (each[:2] == (entry, day) and each[3])]
