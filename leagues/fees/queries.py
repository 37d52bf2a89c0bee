"""Works out the treasurer's sheet from fees, payments and results. All sums are in cents."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import F, Min, Sum
from django.utils.formats import date_format

from leagues.competitions.services.stages import consolation_of, current_stage
from leagues.core.tonight import tonights_date
from leagues.fees.rates import NIGHTLY, Kind, Rates
from leagues.models import CheckIn, Competition, Entry, MatchSide, NightTotal, Purse, Stage
from leagues.ranking.nights import by_night
from leagues.ranking.prizes import Placing, Stake, place_prizes, split
from leagues.standings.queries import load_record, standings_for
from scoring.engine import Refusal


@dataclass(frozen=True)
class Account:
    entry: Entry
    nights: frozenset[date]
    owes: int
    paid: int
    rates: Rates = field(compare=False, repr=False)

    @property
    def due(self) -> int:
        return self.owes - self.paid

    def due_at_check_in(self, day: date) -> int:
        """Counts that night's fee, even before the entry is checked in."""
        return self.due + (0 if day in self.nights else self.rates.night_fee(day))


@dataclass(frozen=True)
class Payout:
    entry: Entry
    amount: int
    reason: str


@dataclass(frozen=True)
class TreasurersSheet:
    accounts: list[Account]
    payouts: list[Payout]

    @property
    def owed(self) -> int:
        return sum(account.owes for account in self.accounts)

    @property
    def pot(self) -> int:
        return sum(account.paid for account in self.accounts)

    @property
    def due(self) -> int:
        return self.owed - self.pot

    @property
    def prizes(self) -> int:
        return sum(payout.amount for payout in self.payouts)

    @property
    def left(self) -> int:
        return self.pot - self.prizes


def purse_of(competition: Competition) -> Purse | None:
    return Purse.objects.filter(competition=competition, in_use=True).first()


def purse_in_use(competition: Competition) -> Purse:
    if purse := purse_of(competition):
        return purse
    raise Refusal(f"Fees are off for {competition}. Turn them on under Fees.")


def accounts_of(purse: Purse) -> list[Account]:
    """An entry owes the entry fee of the day on which it first came or paid."""
    nights, rates = _nights_attended(purse.competition), Rates(purse)
    tonight = tonights_date(purse.competition.club)
    entries = purse.competition.entries.order_by("number").annotate(
        fee=F("own_fee__amount"),
        paid=Sum("payments__amount", default=0),
        first_paid=Min("payments__date"),
    )
    accounts = []
    for entry in entries:
        attended = frozenset(nights[entry.pk])
        joined = min(filter(None, [*attended, entry.first_paid]), default=tonight)
        fee = rates.on(joined, Kind.ENTRY).amount if entry.fee is None else entry.fee
        owes = fee + sum(map(rates.night_fee, attended))
        accounts.append(Account(entry, attended, owes, entry.paid, rates))
    return accounts


def account_of(purse: Purse, entry: Entry) -> Account:
    return next(account for account in accounts_of(purse) if account.entry == entry)


def treasurers_sheet(purse: Purse) -> TreasurersSheet:
    """Prizes for places follow the current standings, so they can change until play ends."""
    accounts = accounts_of(purse)
    entries = {account.entry.pk: account.entry for account in accounts}
    payouts, rates = [], Rates(purse)
    if rates.has_nightly_prize:
        attendance = Counter(night for account in accounts for night in account.nights)
        for night, winners in _night_winners(purse.competition):
            prize = rates.on(night, Kind.NIGHT_PRIZE).of(rates.night_fee(night) * attendance[night])
            parts = split(prize, winners) if prize else {}
            reason = f"Night’s winner, {date_format(night, 'M j')}"
            payouts += [Payout(entries[entry], part, reason) for entry, part in parts.items()]
    won = _place_prizes(purse, TreasurersSheet(accounts, payouts).left)
    places = [Payout(entries[at.entry], cents, _in_words(at)) for at, cents in won.items()]
    return TreasurersSheet(accounts, places + payouts)


def _place_prizes(purse: Purse, pot: int) -> dict[Placing, int]:
    """While one bracket plays on, its fixed prizes are kept back, so the other's can be paid."""
    stakes: defaultdict[bool, dict[int, Stake]] = defaultdict(dict)
    for prize in purse.prizes.exclude(place=NIGHTLY):
        stakes[prize.consolation][prize.place] = prize.stake
    if not stakes:
        return {}
    placings = _placings(purse.competition)
    if consolation := consolation_of(purse.competition):
        places = consolation.handler.places().items()
        placings += [Placing(entry, place, consolation=True) for entry, place in places]
        for stage in purse.competition.stages.filter(status=Stage.Status.RUNNING):
            pot -= sum(stake.amount for stake in stakes[stage == consolation].values())
    return place_prizes(pot, stakes[False], placings, stakes[True])


def _in_words(placing: Placing) -> str:
    where = "in the consolation" if placing.consolation else placing.division
    return f"{ordinal(placing.place)} {where}".strip()


def _nights_attended(competition: Competition) -> dict[int, set[date]]:
    """An entry was there if it checked in, played a game or was given a total."""
    sides = MatchSide.objects.filter(match__stage__competition=competition)
    check_ins = CheckIn.objects.filter(night__competition=competition, here=True)
    totals = NightTotal.objects.filter(stage__competition=competition)
    nights = defaultdict(set)
    for entry, night in (
        *check_ins.values_list("entry", "night__date"),
        *totals.values_list("entry", "night__date"),
        *sides.filter(match__games__counted=True).values_list("entries", "match__games__date"),
    ):
        nights[entry].add(night)
    return nights


def _night_winners(competition: Competition) -> list[tuple[date, list[int]]]:
    tabled = (stage for stage in competition.stages.all() if stage.handler.has_table)
    return [
        (table.night, [row.entry for row in table.winners])
        for stage in tabled
        for table in by_night(load_record(stage).results, stage.ranking_settings)
        if table.winners
    ]


def _placings(competition: Competition) -> list[Placing]:
    """A bracket gives places only once it is over. A table gives them to those who have played."""
    stage = current_stage(competition)
    if not stage.handler.has_table:
        return [Placing(entry, place) for entry, place in stage.handler.places().items()]
    rows = standings_for(stage).rows
    return [
        Placing(row.entry, row.rank, row.division)
        for row in rows
        if row.qualified and (row.tally.played or row.score)
    ]
