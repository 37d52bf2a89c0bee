"""A player's or a pair's career, from their games in the order of play.

A career can be thousands of games, so each is one flat `Outing`, and equal endings are shared.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from leagues.ranking.ratings.games import Side
from leagues.ranking.standings import FORM_LENGTH
from leagues.ratings.statistics.games import (
    Record,
    Result,
    Streak,
    best,
    between,
    counted_records,
    current_streak,
    longest_streak,
    records,
)
from leagues.ratings.statistics.hands import HandFigures, count_hands, hand_figures, player_figures
from scoring.engine.seating import MOST_PLAYERS


class Ending(NamedTuple):
    """How a game ended for one side."""

    side: int
    result: Result
    totals: tuple[int, ...]
    """With its own first."""
    against: tuple[Result, ...]
    """How it did against each side."""

    @classmethod
    def of(cls, side: int, totals: tuple[int, ...], results: tuple[Result, ...]) -> "Ending":
        against = tuple(between(totals, results, side, other) for other in range(len(totals)))
        own_first = (totals[side], *totals[:side], *totals[side + 1 :])
        return cls(side, results[side], own_first, against)


class Outing(NamedTuple):
    """One player's part in a game."""

    date: date
    ending: Ending
    position: int
    others: str
    """Everyone else at the table, in order of side and position, with spaces between.

    Each is `player * MOST_PLAYERS + side`. One text is read much faster than a row for each seat.
    """
    packed_hands: bytes
    """As their side saw them."""
    behind: int
    """The most that the winner was ever behind."""


@dataclass(frozen=True, slots=True)
class Career:
    record: Record
    form: str
    """The latest results, oldest first, as in "WWLDW"."""
    totals_only: int
    """The games that count in the record and in none of the figures for each hand."""
    hands: tuple[HandFigures, ...]
    current_streak: Streak | None
    longest_wins: Streak | None
    longest_losses: Streak | None
    comeback: Outing | None
    partners: Mapping[Side, Record]
    opponents: Mapping[Side, Record]

    @property
    def best_partner(self) -> tuple[Side, Record] | None:
        return best(self.partners)


def player_career(own: Sequence[Outing]) -> Career:
    partners: Counter[tuple[Side, Result]] = Counter()
    opponents: Counter[tuple[Side, Result]] = Counter()
    met = Counter(
        (seat, side, result, against)
        for _, (side, result, _, against), _, others, _, _ in own
        for seat in others.split()
    )
    for (seat, own_side, result, against), times in met.items():
        player, side = divmod(int(seat), MOST_PLAYERS)
        if side == own_side:
            partners[(player,), result] += times
        else:
            opponents[(player,), against[side]] += times
    return _career(
        own,
        player_figures(map(attrgetter("position", "packed_hands"), own)),
        partners=counted_records(partners),
        opponents=counted_records(opponents),
    )


def pair_career(outings: Sequence[Outing], partner: int) -> Career:
    """From the outings of one of them, those in which the two were a whole side."""
    own, opponents = [], []
    for outing in outings:
        sides: dict[int, Side] = defaultdict(tuple)
        for seat in outing.others.split():
            player, side = divmod(int(seat), MOST_PLAYERS)
            sides[side] = tuple(sorted((*sides[side], player)))
        if sides.pop(outing.ending.side, ()) == (partner,):
            own.append(outing)
            opponents += [(players, outing.ending.against[side]) for side, players in sides.items()]
    kinds = hand_figures(count_hands(outing.packed_hands for outing in own).items())
    return _career(own, kinds, partners={}, opponents=records(opponents))


def _career(
    own: Sequence[Outing],
    kinds: tuple[HandFigures, ...],
    partners: Mapping[Side, Record],
    opponents: Mapping[Side, Record],
) -> Career:
    results = [outing.ending.result for outing in own]
    dates = [outing.date for outing in own]
    won = Result.WON
    comebacks = [outing for outing in own if outing.behind and outing.ending.result is won]
    return Career(
        record=Record.of(results),
        form="".join(result[0].upper() for result in results[-FORM_LENGTH:]),
        totals_only=[outing.packed_hands for outing in own].count(b""),
        hands=kinds,
        current_streak=current_streak(results, dates),
        longest_wins=longest_streak(results, dates, Result.WON),
        longest_losses=longest_streak(results, dates, Result.LOST),
        comeback=max(comebacks, key=attrgetter("behind"), default=None),
        partners=partners,
        opponents=opponents,
    )
