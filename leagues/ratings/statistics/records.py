"""Figures for each game, which need only its totals: records, streaks, partners and rivals."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, TypeVar

from leagues.ratings.statistics.rates import Rate
from leagues.ratings.statistics.summaries import Summary
from scoring.engine import Reason

Side = tuple[int, ...]
Key = TypeVar("Key", bound=Hashable)

_EVEN_GAMES = 10
"""Added to a record before it is compared, so that one lucky game does not beat twenty good."""


class Result(StrEnum):
    WON = "won"
    DRAWN = "drawn"
    LOST = "lost"


def results_of(sides: int, winners: tuple[int, ...], reason: str) -> tuple[Result, ...]:
    """Sides that share the top total draw. Called partners who make a moon both win."""
    top = Result.WON if len(winners) == 1 or reason == Reason.MOON else Result.DRAWN
    return tuple(top if side in winners else Result.LOST for side in range(sides))


class PlayedGame(NamedTuple):
    """A finished game. A team known only by its name is a side with no players."""

    key: int
    date: date
    sides: tuple[Side, ...]
    totals: tuple[int, ...]
    results: tuple[Result, ...]
    summary: Summary

    def between(self, side: int, other: int) -> Result:
        """How one side did against another. Of two that lost, the higher total did better."""
        if self.results[side] is not Result.LOST:
            return Result.WON if self.results[other] is Result.LOST else Result.DRAWN
        if self.results[other] is not Result.LOST or self.totals[side] < self.totals[other]:
            return Result.LOST
        return Result.WON if self.totals[side] > self.totals[other] else Result.DRAWN


class Appearance(NamedTuple):
    """One side's part in a game."""

    game: PlayedGame
    side: int

    @property
    def result(self) -> Result:
        return self.game.results[self.side]

    @property
    def players(self) -> Side:
        return self.game.sides[self.side]

    @property
    def total(self) -> int:
        return self.game.totals[self.side]

    @property
    def packed_hands(self) -> bytes:
        return self.game.summary.of_side(self.side, len(self.game.sides))


class Record(NamedTuple):
    won: int
    drawn: int
    lost: int

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Record":
        return cls(*map(results.count, (Result.WON, Result.DRAWN, Result.LOST)))

    @property
    def played(self) -> int:
        return sum(self)

    @property
    def wins(self) -> Rate:
        return Rate(self.won, self.played)

    @property
    def merit(self) -> float:
        return (self.won + (self.drawn + _EVEN_GAMES) / 2) / (self.played + _EVEN_GAMES)


class Streak(NamedTuple):
    result: Result
    length: int
    ended: date


def streaks(appearances: Sequence[Appearance]) -> list[Streak]:
    """The runs of equal results, oldest first."""
    runs = [(result, list(run)) for result, run in groupby(appearances, lambda a: a.result)]
    return [Streak(result, len(run), run[-1].game.date) for result, run in runs]


def longest(runs: Iterable[Streak], result: Result) -> Streak | None:
    return max((run for run in runs if run.result is result), key=lambda r: r.length, default=None)


def biggest_comeback(appearances: Iterable[Appearance]) -> Appearance | None:
    wins = (a for a in appearances if a.game.summary.comeback and a.result is Result.WON)
    return max(wins, key=lambda a: a.game.summary.comeback, default=None)


def records(results: Iterable[tuple[Key, Result]]) -> dict[Key, Record]:
    """A record for each key, the most played first."""
    grouped = defaultdict(list)
    for key, result in results:
        grouped[key].append(result)
    ordered = sorted(grouped.items(), key=lambda item: -len(item[1]))
    return {key: Record.of(own) for key, own in ordered}


def best(candidates: Mapping[Key, Record]) -> Key | None:
    """The most convincing record among those with a win."""
    winners = (key for key, record in candidates.items() if record.won)
    return max(winners, key=lambda key: candidates[key].merit, default=None)
