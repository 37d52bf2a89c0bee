"""The regression's normal equations, as they stand after each night.

A side's score has half the variance of a margin. So a game of h hands and k sides adds 2h(1 - 1/k)
to the cell of two players on one side and -2h/k to that of two opponents, which is what the k - 1
orthonormal contrasts of its scores add up to.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from leagues.ranking.ratings.games import RatedGame, leads
from leagues.ranking.ratings.skills import HALF_LIFE_DAYS

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Equations:
    """Over those who have played so far, in order of player, and without the prior.

    The matrix is symmetric and sparse: `values` are at `rows` and `columns` of its lower triangle.
    """

    date: date
    players: Ints
    games: Ints
    rows: Ints
    columns: Ints
    values: Floats
    evidence: Floats


class Seats:
    """Every seat of every game as columns, in order of date. `player` indexes `players`."""

    def __init__(self, games: Iterable[RatedGame]) -> None:
        games = sorted(games, key=lambda game: game.date)
        sides = [side for game in games for side in game.sides]
        self.players, self.player = np.unique(
            _ints(chain.from_iterable(sides)), return_inverse=True
        )
        self.side_sizes = _ints(map(len, sides))
        self.side = np.repeat(np.arange(len(sides)), self.side_sizes)
        table_sizes = _ints(len(game.sides) for game in games)
        self.game = np.repeat(np.arange(len(games)), table_sizes)[self.side]
        self.day = _ints(game.date.toordinal() for game in games)[self.game]
        self.table_size = table_sizes[self.game]
        self.precision = 2 * np.array([game.scale.hands for game in games])[self.game]
        side_leads = [lead for g in games for lead in leads(g.scores, g.scale, g.outright)]
        self.lead = np.array(side_leads)[self.side]

    def partners(self) -> Ints:
        """A row for each side of two, with the lower player first."""
        return np.sort(self.player[self.side_sizes[self.side] == 2].reshape(-1, 2))

    def at_one_table(self) -> tuple[Ints, Ints]:
        """Every two seats of a game, and each seat with itself, in order of the first."""
        followers = np.searchsorted(self.game, self.game, side="right") - np.arange(len(self.game))
        first = np.repeat(np.arange(len(self.game)), followers)
        steps = np.arange(len(first)) - np.repeat(np.cumsum(followers) - followers, followers)
        return first, first + steps


def night_by_night(seats: Seats) -> Iterator[Equations]:
    size = len(seats.players)
    one, other = seats.at_one_table()
    a, b = seats.player[one], seats.player[other]
    cells, cell = np.unique(np.maximum(a, b) * size + np.minimum(a, b), return_inverse=True)
    rows, columns = np.divmod(cells, size)
    same_side = seats.side[one] == seats.side[other]
    terms = _summable(seats.precision[one] * (same_side - 1 / seats.table_size[one]))
    pulls = _summable(seats.precision * seats.lead)

    values, evidence, games = np.zeros(len(cells)), np.zeros(size), np.zeros(size, dtype=np.int64)
    days, starts = np.unique(seats.day, return_index=True)
    bounds = pairwise([*starts, len(seats.day)])
    for day, wait, (start, end) in zip(days, np.diff(days, prepend=0), bounds, strict=True):
        kept = 0.5 ** (wait / HALF_LIFE_DAYS)
        tonight, meetings = slice(start, end), slice(*np.searchsorted(one, [start, end]))
        values = kept * values + np.bincount(cell[meetings], terms[meetings], len(cells))
        evidence = kept * evidence + np.bincount(seats.player[tonight], pulls[tonight], size)
        games += np.bincount(seats.player[tonight], minlength=size)

        # Those who join later are left out, so that they cannot touch even a rounding.
        seen, used = games > 0, np.flatnonzero(values)
        place = np.cumsum(seen) - 1
        yield Equations(
            date.fromordinal(day),
            seats.players[seen],
            games[seen],
            place[rows[used]],
            place[columns[used]],
            values[used],
            evidence[seen],
        )


def _summable(terms: Floats) -> Floats:
    """Multiples of a power of two add up exactly, and so come to the same in any order."""
    return np.round(terms * 2**24) / 2**24


def _ints(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, dtype=np.int64)
