"""Recording income, expenses, named prizes, prizes paid, and money carried to another season."""

from datetime import date
from typing import Any

from django.db import transaction

from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import lock_competition, locked
from leagues.fees.money import show_money
from leagues.fees.payouts import HALVES
from leagues.fees.queries import purse_in_use, treasurers_sheet
from leagues.models import CashLine, Competition, Entry, NamedPrize, Payment, Purse
from leagues.models.players import new_stable_id
from leagues.standings.queries import table_stage
from scoring.actors import Actor
from scoring.engine import Refusal


@transaction.atomic
def add_cash_line(
    purse: Purse,
    kind: str,
    amount: int,
    day: date,
    note: str = "",
    *,
    transfer: str = "",
    by: Actor,
) -> CashLine:
    """An expense is below zero."""
    if not amount:
        raise Refusal("Give the amount that was spent or taken in.")
    line = purse.cash_lines.create(
        kind=kind, amount=amount, date=day, note=tidy(note), transfer=transfer
    )
    said = f"Recorded {show_money(abs(amount), purse.symbol)} {'in' if amount > 0 else 'out'}."
    log(purse.competition, by, said, after=str(line))
    return line


def remove_cash_line(line: CashLine, *, by: Actor) -> None:
    """A carry-over goes from both competitions, so this locks the whole club."""
    club = line.purse.competition.club
    with locked(club):
        lines = CashLine.objects.filter(purse__competition__club=club)
        same = lines.filter(transfer=line.transfer) if line.transfer else lines.filter(pk=line.pk)
        for each in same:
            said = f"Struck out a line of {show_money(each.amount, each.purse.symbol)}."
            log(each.purse.competition, by, said, before=str(each))
        same.delete()


def carry_over(
    source: Competition, into: Competition, amount: int | None, *, with_pot: bool = False, by: Actor
) -> None:
    """Move some of what is left, and perhaps the rolling pot. It locks the whole club."""
    if into == source or into.club_id != source.club_id:
        raise Refusal("Choose another of the club's competitions.")
    with locked(source.club):
        old, new = purse_in_use(source), purse_in_use(into)
        sheet, today, transfer = treasurers_sheet(old), tonights_date(source.club), new_stable_id()
        amount, pot = amount or 0, sheet.rolling_pot * with_pot
        if not amount + pot:
            raise Refusal("There is nothing to carry over. Give an amount.")
        if amount + pot > (most := max(sheet.left + pot, 0)):
            raise Refusal(
                f"That comes to {show_money(amount + pot, old.symbol)}, and {source} has only "
                f"{show_money(most, old.symbol)} to carry over."
            )
        for kind, cents in ((CashLine.Kind.CARRIED, amount), (CashLine.Kind.POT, pot)):
            if cents:
                add_cash_line(old, kind, -cents, today, f"to {into}", transfer=transfer, by=by)
                add_cash_line(new, kind, cents, today, f"from {source}", transfer=transfer, by=by)


@transaction.atomic
def save_named_prize(prize: NamedPrize, *, by: Actor, **changes: Any) -> NamedPrize:
    """Add an unsaved one, or change a stored one. What has been paid for it stays paid."""
    competition = prize.purse.competition
    lock_competition(competition.pk)
    for name, value in changes.items():
        setattr(prize, name, tidy(value) if name == "name" else value)
    if prize.kind == NamedPrize.Kind.POT:
        prize.name, prize.amount = "", 0
        if not (prize.winner and prize.date) or prize.date > tonights_date(competition.club):
            raise Refusal("Say who won the pot, and give a night that has come.")
        terms = f"won on {day_name(prize.date)}"
    else:
        prize.date, terms = None, show_money(prize.amount, prize.purse.symbol)
        _check_can_be_won(prize)
    prize.save()
    winner = (", for ", prize.winner) if prize.winner else ()
    log(competition, by, f"Set the prize “{prize}”", *winner, ".", after=terms)
    return prize


@transaction.atomic
def remove_named_prize(prize: NamedPrize, *, by: Actor) -> None:
    """Anything that was paid for it then shows as overpaid."""
    log(prize.purse.competition, by, f"Removed the prize “{prize}”.")
    prize.delete()


@transaction.atomic
def pay_prize(purse: Purse, entry: Entry, key: str, amount: int, *, by: Actor) -> Payment:
    """Settle a prize. `amount` is the `to_pay` that the treasurer saw: below zero, it came back."""
    lock_competition(purse.competition_id)
    payouts = treasurers_sheet(purse).payouts
    payout = next((each for each in payouts if (each.entry, each.key) == (entry, key)), None)
    if not (payout and amount and payout.to_pay == amount):
        now = show_money(payout.to_pay if payout else 0, purse.symbol)
        raise Refusal(
            f"Nothing was recorded: that prize has {now} to pay to {entry} now, "
            f"not {show_money(amount, purse.symbol)}. Look again."
        )
    verb = "was paid" if amount > 0 else "handed back"
    said = f" {verb} {show_money(abs(amount), purse.symbol)}."
    log(purse.competition, by, entry, said, after=payout.reason)
    today = tonights_date(purse.competition.club)
    return entry.payments.create(date=today, amount=-amount, prize=key, reason=payout.reason)


def _check_can_be_won(prize: NamedPrize) -> None:
    if not prize.amount:
        raise Refusal("Give the prize an amount.")
    if prize.winner or prize.kind == NamedPrize.Kind.BY_HAND:
        return
    if (stage := table_stage(prize.purse.competition)) is None:
        raise Refusal("A knockout has no table to find that winner in. Give the prize by hand.")
    settings = stage.ranking_settings
    if prize.kind in HALVES and not settings.halves:
        raise Refusal("Tick “Also rank each half of the season” under Season › Settings first.")
    if prize.kind in HALVES and not (stage.handler.has_schedule or settings.second_half_starts):
        raise Refusal(
            "There is no schedule to halve. Say under Season › Settings when the second starts."
        )
