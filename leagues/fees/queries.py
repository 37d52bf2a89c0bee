"""Works out the treasurer's sheet from fees, payments and results. All sums are in cents."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from django.db.models import F, Min, Q, QuerySet, Sum

from leagues.core.tonight import tonights_date
from leagues.fees.payouts import Payout, Prizes
from leagues.fees.rates import Kind, Rates
from leagues.models import CashLine, CheckIn, Competition, Entry, MatchSide, NightTotal, Purse
from leagues.models.competitions import FormerPlace, RosterPlace
from leagues.models.fees import Payment
from leagues.models.players import Player
from scoring.engine import Refusal


@dataclass(frozen=True)
class Dues:
    player: Player
    owes: int
    paid: int

    @property
    def due(self) -> int:
        return self.owes - self.paid


@dataclass(frozen=True)
class Account:
    entry: Entry
    nights: frozenset[date]
    owes: int
    paid: int
    rates: Rates = field(compare=False, repr=False)
    # These are part of `owes` and `paid`.
    dues: tuple[Dues, ...] = ()

    @property
    def due(self) -> int:
        return self.owes - self.paid

    @property
    def payments(self) -> QuerySet[Payment]:
        return self.entry.payments.filter(prize="").select_related("player")

    @property
    def prize_payments(self) -> QuerySet[Payment]:
        return self.entry.payments.exclude(prize="")

    def owed_by(self, player: Player | None) -> int:
        """That player's dues or, for nobody, the entry's fees."""
        dues = {own.player: own.owes for own in self.dues}
        return dues.get(player, 0) if player else self.owes - sum(dues.values())

    def due_at_check_in(self, day: date) -> int:
        """Counts that night's fee, even before the entry is checked in."""
        return self.due + (0 if day in self.nights else self.rates.night_fee(day))


@dataclass(frozen=True)
class TreasurersSheet:
    accounts: list[Account]
    payouts: list[Payout]
    lines: list[CashLine] = field(default_factory=list)
    rolling_pot: int = 0

    @property
    def owed(self) -> int:
        return sum(account.owes for account in self.accounts)

    @property
    def paid_in(self) -> int:
        return sum(account.paid for account in self.accounts)

    @property
    def due(self) -> int:
        return self.owed - self.paid_in

    @property
    def prizes_paid(self) -> int:
        return sum(payout.paid for payout in self.payouts)

    @property
    def to_pay(self) -> int:
        return sum(max(payout.to_pay, 0) for payout in self.payouts)

    @property
    def overpaid(self) -> int:
        return sum(max(-payout.to_pay, 0) for payout in self.payouts)

    @property
    def cash(self) -> int:
        """What should be in the box. Only a stored payment or line changes it."""
        return self.paid_in + sum(line.amount for line in self.lines) - self.prizes_paid

    @property
    def left(self) -> int:
        """What is overpaid counts only once it has been handed back."""
        return self.cash - self.to_pay - self.rolling_pot

    def balance(self) -> list[tuple[str, int, bool]]:
        """Labels and amounts, and whether each is a total of the rows above it."""

        def lines(sign: int, *, carried: bool) -> int:
            own = (line.amount for line in self.lines if line.is_carried == carried)
            return sum(amount for amount in own if amount * sign > 0)

        rows = [
            ("Fees and dues owed", self.owed, False),
            ("Still due", -self.due, False),
            ("Paid in", self.paid_in, True),
            ("Brought forward", lines(1, carried=True), False),
            ("Other income", lines(1, carried=False), False),
            ("Expenses", lines(-1, carried=False), False),
            ("Prizes paid", -self.prizes_paid, False),
            ("Carried over", lines(-1, carried=True), False),
            ("Cash in hand", self.cash, True),
            ("Prizes to pay", -self.to_pay, False),
            ("In the rolling pot", -self.rolling_pot, False),
            ("Left with the club", self.left, True),
        ]
        return [row for row in rows if row[1] or row[2]]


def purse_of(competition: Competition) -> Purse | None:
    return Purse.objects.filter(competition=competition, in_use=True).first()


def purse_in_use(competition: Competition) -> Purse:
    if purse := purse_of(competition):
        return purse
    raise Refusal(f"Fees are off for {competition}. Turn them on under Money.")


def accounts_of(purse: Purse) -> list[Account]:
    """An entry owes the entry fee and the dues of the day on which it first came or paid."""
    nights, rates = _nights_attended(purse.competition), Rates(purse)
    tonight = tonights_date(purse.competition.club)
    total = partial(Sum, "payments__amount", default=0)
    entries = purse.competition.entries.order_by("number").annotate(
        fee=F("own_fee__amount"),
        paid=total(filter=Q(payments__prize="", payments__waived=False)),
        fees_waived=total(filter=Q(payments__player=None, payments__waived=True)),
        first_paid=Min("payments__date", filter=Q(payments__prize="")),
    )
    players = _dues_payers(purse.competition) if rates.has(Kind.DUES) else {}
    accounts = []
    for entry in entries:
        attended = frozenset(nights[entry.pk])
        joined = min(filter(None, [*attended, entry.first_paid]), default=tonight)
        fee = rates.on(joined, Kind.ENTRY).amount if entry.fee is None else entry.fee
        each = rates.on(joined, Kind.DUES).amount if entry.fee is None else 0
        dues = _dues(players.get(entry.pk, {}), each, entry.paid) if each else ()
        fees = fee + sum(map(rates.night_fee, attended)) - entry.fees_waived
        owes = max(fees, 0) + sum(own.owes for own in dues)
        accounts.append(Account(entry, attended, owes, entry.paid, rates, dues))
    return accounts


def account_of(purse: Purse, entry: Entry) -> Account:
    return next(account for account in accounts_of(purse) if account.entry == entry)


def treasurers_sheet(purse: Purse) -> TreasurersSheet:
    """Prizes for places follow the current standings, so they can change until play ends."""
    accounts = accounts_of(purse)
    entries = {account.entry.pk: account.entry for account in accounts}
    attendance = Counter(night for account in accounts for night in account.nights)
    lines, paid_in = list(purse.cash_lines.all()), sum(account.paid for account in accounts)
    prizes = Prizes(purse, entries, attendance, lines, paid_in)
    return TreasurersSheet(accounts, prizes.payouts, lines, prizes.rolling_pot)


def _dues_payers(competition: Competition) -> dict[int, dict[Player, tuple[int, int]]]:
    """By entry, those who first played in it, and what was paid and waived in the name of each."""
    sides = MatchSide.objects.filter(match__stage__competition=competition).order_by()
    began = sides.values_list("entries", "former_roster").annotate(Min("match__night__date"))
    since = {(entry, roster): day for entry, roster, day in began}
    former = FormerPlace.objects.filter(former_roster__in=sides.values("former_roster"))
    present = RosterPlace.objects.filter(entry__competition=competition)
    places: list[tuple[int, int | None, Player]] = [
        (was.former_roster.entry_id, was.former_roster_id, was.player)
        for was in former.select_related("player", "former_roster").order_by("former_roster", "pk")
    ]
    for place in present.select_related("player").order_by("entry__number", "position"):
        places.append((place.entry_id, None, place.player))
    entry_of: dict[Player, int] = {}
    for entry, _, player in sorted(places, key=lambda place: since.get(place[:2], date.max)):
        entry_of.setdefault(player, entry)
    named = Counter[tuple[int, int | None, bool]]()
    for payment in Payment.objects.filter(entry__competition=competition).exclude(player=None):
        named[payment.entry_id, payment.player_id, payment.waived] += payment.amount
    payers: dict[int, dict[Player, tuple[int, int]]] = defaultdict(dict)
    for player, entry in entry_of.items():
        payers[entry][player] = named[entry, player.pk, False], named[entry, player.pk, True]
    return payers


def _dues(named: dict[Player, tuple[int, int]], each: int, paid: int) -> tuple[Dues, ...]:
    """The entry's `paid` goes first to those whom a payment named, and then to the others."""
    owes = {player: max(each - waived, 0) for player, (_, waived) in named.items()}
    covered = dict.fromkeys(named, 0)
    for player, most in (*((player, named[player][0]) for player in named), *owes.items()):
        part = max(min(min(most, owes[player]) - covered[player], paid), 0)
        covered[player] += part
        paid -= part
    return tuple(Dues(player, owes[player], part) for player, part in covered.items())


def _nights_attended(competition: Competition) -> dict[int, set[date]]:
    """An entry was there if it checked in, played a game or was given a total."""
    sides = MatchSide.objects.filter(match__stage__competition=competition)
    check_ins = CheckIn.objects.filter(night__competition=competition, here=True)
    totals = NightTotal.objects.filter(stage__competition=competition)
    nights = defaultdict(set)
    for entry, night in (
        *check_ins.exclude(night__called_off=True).values_list("entry", "night__date"),
        *totals.values_list("entry", "night__date"),
        *sides.filter(match__games__counted=True).values_list("entries", "match__games__date"),
    ):
        nights[entry].add(night)
    return nights
