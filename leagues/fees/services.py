"""Recording fees, stakes and payments. Nothing public changes, so no version rises."""

from collections.abc import Mapping
from datetime import date, timedelta

from django.db import transaction

from leagues.competitions.services.attendance import check_in
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import lock_competition, save_fields
from leagues.fees.money import show_money, show_stake
from leagues.fees.queries import account_of
from leagues.fees.rates import NIGHTLY, Kind, Rates, default_start
from leagues.models import Competition, Entry, OwnFee, Payment, Player, Prize, Purse
from leagues.ranking.prizes import WHOLE, Stake
from scoring.actors import Actor
from scoring.engine import Refusal


@transaction.atomic
def set_fees(
    competition: Competition,
    *,
    symbol: str,
    entry_fee: int,
    night_fee: int,
    stakes: Mapping[int, Stake],
    consolation_stakes: Mapping[int, Stake] = {},
    dues: int = 0,
    pot: Stake | None = None,
    starts: date | None = None,
    by: Actor,
) -> Purse:
    """Turn fees on. `stakes` is keyed by place, or by `NIGHTLY` for the nightly prize.

    `pot` is what each night adds to the rolling pot. It, the fees, the dues and the nightly prize
    hold from `starts`. Without that the first ones hold from the beginning, and a change from
    `default_start`. With nothing else new, `starts` moves the last change.
    """
    pot = pot or Stake()
    shares = sum(stake.share for place, stake in stakes.items() if place != NIGHTLY)
    shares += sum(stake.share for stake in consolation_stakes.values())
    if shares > WHOLE:
        raise Refusal(f"The shares for places add up to {shares / 100:g}%, which is over 100%.")
    if stakes.get(NIGHTLY, Stake()).share and not night_fee:
        raise Refusal(
            "A night's prize is a share of that night's fees. Set one, or give an amount."
        )
    if pot.share and not night_fee:
        raise Refusal("The pot's share is of each night's fees. Set one, or give an amount.")
    if pot.share + stakes.get(NIGHTLY, Stake()).share > WHOLE:
        raise Refusal("The night's winner and the rolling pot have over 100% of a night's fees.")
    lock_competition(competition.pk)
    old = Purse.objects.filter(competition=competition).first()
    before = _summary(old) if old else ""
    # Those who came before fees were first set owe the entry fee, like everyone else.
    rates = Rates(old or Purse.objects.create(competition=competition, entry_fee=entry_fee))
    fees = {"in_use": True, "symbol": symbol, "entry_fee": entry_fee, "night_fee": night_fee}
    fees |= {"dues": dues, "pot_amount": pot.amount, "pot_share": pot.share}
    purse, _ = Purse.objects.update_or_create(competition=competition, defaults=fees)
    purse.prizes.all().delete()
    Prize.objects.bulk_create(
        Prize(purse=purse, place=place, consolation=own, amount=stake.amount, share=stake.share)
        for own, by_place in ((False, stakes), (True, consolation_stakes))
        for place, stake in by_place.items()
        if stake != Stake()
    )
    latest, after, sentence = Rates(purse).latest, _summary(purse), "Set the fees and prizes."
    day = starts or default_start(competition)
    # For each amount to date, the day before which its history stands.
    dated = {kind: day for kind in Kind if latest[kind] != rates.latest[kind] and (old or starts)}
    if not rates.has(Kind.DUES):
        dated.pop(Kind.DUES, None)  # The first dues are owed by those who have already come, too.
    if starts and old and old.in_use and before == after:
        dated = {kind: min(day, since) for kind, since in rates.last_change().items()}
    for kind, since in dated.items():
        purse.earlier_fees.filter(kind=kind, before__gte=since).delete()
        if (then := rates.on(since - timedelta(days=1), kind)) != latest[kind]:
            purse.earlier_fees.create(kind=kind, before=day, amount=then.amount, share=then.share)
    if dated:
        sentence = f"Set the fees and prizes, from {day_name(day)}."
    log(competition, by, sentence, before=before, after=after)
    return purse


@transaction.atomic
def turn_fees_off(purse: Purse, *, by: Actor) -> None:
    save_fields(purse, in_use=False)
    log(purse.competition, by, "Turned fees off. The records are kept.")


@transaction.atomic
def set_own_fee(purse: Purse, entry: Entry, amount: int | None, *, by: Actor) -> None:
    """With no amount, the entry owes the usual entry fee again."""
    lock_competition(purse.competition_id)
    OwnFee.objects.filter(entry=entry).delete()
    if amount is not None:
        OwnFee.objects.create(entry=entry, amount=amount)
    after = "the usual" if amount is None else show_money(amount, purse.symbol)
    log(purse.competition, by, "Set the entry fee of ", entry, ".", after=after)


@transaction.atomic
def record_payment(
    purse: Purse,
    entry: Entry,
    amount: int,
    day: date,
    *,
    player: Player | None = None,
    ticked: bool = False,
    waived: bool = False,
    by: Actor,
) -> None:
    if not amount:
        raise Refusal("Give the amount that was paid, or with a minus sign, handed back.")
    if waived and amount not in range(1, (most := account_of(purse, entry).owed_by(player)) + 1):
        whose = f"the dues of {player}" if player else "the fees. For dues, choose the player"
        raise Refusal(f"Up to {show_money(most, purse.symbol)} can be waived from {whose}.")
    entry.payments.create(date=day, amount=amount, ticked=ticked, waived=waived, player=player)
    verb = " was let off " if waived else " paid " if amount > 0 else " was handed back "
    log(purse.competition, by, player or entry, f"{verb}{show_money(abs(amount), purse.symbol)}.")


@transaction.atomic
def remove_payment(purse: Purse, payment: Payment, *, by: Actor) -> None:
    before = show_money(-payment.amount if payment.prize else payment.amount, purse.symbol)
    what = "a waiver for" if payment.waived else "a payment by"
    what = "a prize paid to" if payment.prize else what
    log(purse.competition, by, f"Struck out {what} ", payment.entry, ".", before=before)
    payment.delete()


@transaction.atomic
def tick_paid(
    purse: Purse, entry: Entry, day: date, *, paid: bool, seen: int | None = None, by: Actor
) -> None:
    """Check the entry in and record that it paid all it owes, or undo that night's tick."""
    lock_competition(purse.competition_id)
    if not paid:
        for payment in entry.payments.filter(date=day, ticked=True):
            remove_payment(purse, payment, by=by)
        return
    check_in(purse.competition, day, [entry.pk])
    if (due := account_of(purse, entry).due_at_check_in(day)) > 0:
        if seen not in (None, due):
            raise Refusal(f"Nothing was recorded: {show_money(due, purse.symbol)} is due now.")
        record_payment(purse, entry, due, day, ticked=True, by=by)


def _summary(purse: Purse) -> str:
    symbol, prizes = purse.symbol, purse.prizes.all()
    entry, night = show_money(purse.entry_fee, symbol), show_money(purse.night_fee, symbol)
    stakes = [f"{str(prize).lower()} {show_stake(prize.stake, symbol)}" for prize in prizes]
    if purse.dues:
        stakes.append(f"{show_money(purse.dues, symbol)} in dues")
    if purse.pot_stake != Stake():
        stakes.append(f"rolling pot {show_stake(purse.pot_stake, symbol)}")
    return ", ".join([f"{entry} to enter", f"{night} a night", *stakes])
