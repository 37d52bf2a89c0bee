"""Works out who has won what, and sets it against what was paid out. All sums are in cents."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.formats import date_format

from leagues.competitions.services.stages import consolation_of, current_stage
from leagues.fees.rates import NIGHTLY, Kind, Rates
from leagues.models import CashLine, Competition, Entry, NamedPrize, Payment, Purse, Stage
from leagues.ranking.halves import half_table, leaders
from leagues.ranking.nights import by_night
from leagues.ranking.prizes import Placing, Stake, place_prizes, split
from leagues.ranking.results import Results
from leagues.ranking.settings import RankingSettings
from leagues.ranking.standings import StandingsRow, standings
from leagues.standings.queries import load_record, standings_for, table_stage

HALVES: dict[str, int] = {NamedPrize.Kind.FIRST_HALF: 1, NamedPrize.Kind.SECOND_HALF: 2}
_PLACE_KEYS = {False: "place", True: "consolation"}

# The lowest figure wins. An entry with None cannot.
_FIGURES: dict[str, Callable[[StandingsRow], float | None]] = {
    NamedPrize.Kind.LOW_SCORE: lambda row: row.tally.average,
    NamedPrize.Kind.HIGH_GAME: lambda row: row.tally.best_game and -row.tally.best_game,
    NamedPrize.Kind.MOST_SETS: lambda row: -row.tally.sets or None,
}


@dataclass(frozen=True)
class Payout:
    entry: Entry
    # What the results give today.
    amount: int
    reason: str
    # Names the prize, whoever wins it. All the places of one table or bracket share a key.
    key: str
    paid: int = 0

    @property
    def to_pay(self) -> int:
        """Below zero if a correction has left it overpaid."""
        return self.amount - self.paid


class Prizes:
    """`attendance` counts the entries billed for each night. `paid_in` is their payments."""

    def __init__(
        self,
        purse: Purse,
        entries: Mapping[int, Entry],
        attendance: Counter[date],
        lines: Sequence[CashLine],
        paid_in: int,
    ) -> None:
        self._purse, self._entries, self._attendance = purse, entries, attendance
        self._rates, self._named = Rates(purse), list(purse.named_prizes.all())
        pot_wins, self.rolling_pot = self._pot(lines)
        others = [*pot_wins, *self._nightly()]
        # Carrying the balance on must not shrink the shares that left it.
        funds = (each for each in lines if each.kind != CashLine.Kind.CARRIED or each.amount > 0)
        shared = paid_in + sum(line.amount for line in funds) - self.rolling_pot
        shared -= sum(payout.amount for payout in others)
        named = []
        for prize in (each for each in self._named if each.kind != NamedPrize.Kind.POT):
            groups = self._winners(prize)
            shared -= prize.amount * max(len(groups), 1)  # Kept back, even before it is won.
            for level in groups:
                named += self._split(prize.amount, level, str(prize), prize.stable_id)
        places = [
            Payout(entries[at.entry], cents, _in_words(at), _PLACE_KEYS[at.consolation])
            for at, cents in _place_prizes(purse, shared).items()
        ]
        self.payouts = self._with_payments([*places, *named, *others])

    def _split(self, cents: int, winners: Sequence[int], reason: str, key: str) -> list[Payout]:
        parts = split(cents, winners) if cents else {}
        return [Payout(self._entries[entry], part, reason, key) for entry, part in parts.items()]

    def _of_night(self, night: date, kind: Kind) -> int:
        fees = self._rates.night_fee(night) * self._attendance[night]
        return self._rates.on(night, kind).of(fees)

    def _nightly(self) -> Iterator[Payout]:
        for night, winners in self._night_winners if self._rates.has(Kind.NIGHT_PRIZE) else ():
            prize, day = self._of_night(night, Kind.NIGHT_PRIZE), date_format(night, "M j")
            yield from self._split(prize, winners, f"Night’s winner, {day}", f"night-{night}")

    def _pot(self, lines: Sequence[CashLine]) -> tuple[list[Payout], int]:
        """Its wins, and what is in it now. A win takes all that had gone in by that night."""
        nights = dict(self._night_winners) if self._rates.has(Kind.POT) else {}
        moves = [(night, self._of_night(night, Kind.POT)) for night in nights]
        moves += [(line.date, line.amount) for line in lines if line.kind == CashLine.Kind.POT]
        wins: defaultdict[date, dict[int, None]] = defaultdict(dict)
        for prize in self._named:
            if prize.date and prize.winner_id:
                wins[prize.date][prize.winner_id] = None
        payouts, won = list[Payout](), 0
        for night in sorted(wins):
            # What is carried on to another season leaves after that day's win.
            so_far = sum(cents for day, cents in moves if (day, cents < 0) <= (night, False))
            prize_cents, reason = max(so_far - won, 0), f"Rolling pot, {date_format(night, 'M j')}"
            payouts += self._split(prize_cents, list(wins[night]), reason, f"pot-{night}")
            won += prize_cents
        return payouts, max(sum(cents for _, cents in moves) - won, 0)

    def _winners(self, prize: NamedPrize) -> list[list[int]]:
        """Each list shares the whole amount. A half has one for each division."""
        if prize.winner_id:
            return [[prize.winner_id]]
        if prize.kind == NamedPrize.Kind.BY_HAND or self._season is None:
            return []
        if prize.kind in HALVES:
            return leaders(half_table(*self._season, HALVES[prize.kind]), lambda row: (row.rank,))
        figures = {row.entry: _FIGURES[prize.kind](row) for row in self._every_night}
        known = {entry: figure for entry, figure in figures.items() if figure is not None}
        best = min(known.values(), default=None)
        return [[entry for entry, figure in known.items() if figure == best]] if known else []

    def _with_payments(self, payouts: list[Payout]) -> list[Payout]:
        """Whoever was paid for a prize stays listed, even if they no longer win it."""
        found = {(payout.key, payout.entry.pk): payout for payout in payouts}
        payments = Payment.objects.filter(entry__competition=self._purse.competition_id)
        for payment in payments.exclude(prize=""):
            key, entry = payment.prize, self._entries[payment.entry_id]
            payout = found.get((key, entry.pk)) or Payout(entry, 0, payment.reason, key)
            found[key, entry.pk] = replace(payout, paid=payout.paid - payment.amount)
        return [payout for payout in found.values() if payout.amount or payout.paid]

    @cached_property
    def _night_winners(self) -> list[tuple[date, list[int]]]:
        tabled = (each for each in self._purse.competition.stages.all() if each.handler.has_table)
        return [
            (table.night, [row.entry for row in table.winners])
            for stage in tabled
            for table in by_night(load_record(stage).results, stage.ranking_settings)
            if table.winners
        ]

    @cached_property
    def _season(self) -> tuple[Results, RankingSettings] | None:
        stage = table_stage(self._purse.competition)
        return (load_record(stage).results, stage.ranking_settings) if stage else None

    @cached_property
    def _every_night(self) -> list[StandingsRow]:
        """The season's table with no night dropped, since those hold the low scores and sets."""
        assert self._season
        results, settings = self._season
        rows = standings(results, settings.model_copy(update={"drop_worst": 0}))
        return [row for row in rows if row.qualified]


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
