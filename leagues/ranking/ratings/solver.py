"""Builds and solves the regression's normal equations, once for each night.

A side's score has half the variance of a margin. So a game of h hands and k sides adds 2h(1 - 1/k)
to the cell of two players on one side and -2h/k to that of two opponents, which is what the k - 1
orthonormal contrasts of its scores add up to.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from leagues.ranking.ratings.games import RatedGame, leads
from leagues.ranking.ratings.skills import DEFAULT_PRIOR, History, NightSkills, PairSkills

HALF_LIFE_DAYS = 52 * 7
LARGE_CLUB = 500
"""An inverse costs the cube of the players, so above this only the latest night gets one."""
_BLOCK = 128
_TOLERANCE = 1e-12

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def rate(games: Sequence[RatedGame], *, prior: float = DEFAULT_PRIOR) -> History:
    """Rate everyone after each night, from that night's games and the earlier ones alone."""
    if not games:
        return History()
    seats, latest = Seats(games), max(game.date for game in games)
    nights = []
    for equations in _night_by_night(seats):
        size = len(equations.players)
        if size <= LARGE_CLUB or equations.date == latest:
            covariance = _covariance(equations, prior)
            skills, deviations = covariance @ equations.evidence, np.sqrt(covariance.diagonal())
        else:
            skills, deviations = _iterate(equations, prior), np.full(size, np.nan)
        players, counts = _int_array(equations.players), _int_array(equations.games)
        estimates = _float_array(skills), _float_array(deviations)
        nights.append(NightSkills(equations.date, players, *estimates, counts))

    triangle = _float_array(covariance[np.tril_indices(size)]) if size <= LARGE_CLUB else ()
    return History(tuple(nights), _rate_pairs(seats, skills, covariance), triangle)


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


def _covariance(equations: Equations, prior: float) -> Floats:
    size = len(equations.players)
    matrix = np.zeros((size, size))
    matrix[equations.rows, equations.columns] = equations.values
    matrix[equations.columns, equations.rows] = equations.values
    matrix[np.diag_indices(size)] += prior**-2
    _invert_in_place(matrix)
    return matrix


def _invert_in_place(matrix: Floats) -> None:
    """Invert a positive definite matrix, growing the inverse of its top left by a block at a time.

    For 5,000 players the matrix is 200 MB, and `np.linalg.inv` would need three more like it.
    """
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(matrix), _BLOCK)]
    for number, new in enumerate(blocks):
        done = slice(new.start)
        solved = matrix[new, done] @ matrix[done, done]
        corner = np.linalg.inv(matrix[new, new] - solved @ matrix[done, new])
        edge = -corner @ solved
        for rows in blocks[:number]:
            matrix[rows, done] -= solved[:, rows].T @ edge
        matrix[new, new], matrix[new, done], matrix[done, new] = corner, edge, edge.T


def _iterate(equations: Equations, prior: float) -> Floats:
    """The skills alone, by conjugate gradients, which the prior makes converge quickly."""
    size, rows, columns = len(equations.players), equations.rows, equations.columns
    # The triangle is used twice, so each use takes half of the diagonal.
    values = np.where(rows == columns, equations.values / 2, equations.values)
    skills, residual, direction = np.zeros(size), equations.evidence, equations.evidence
    error = residual @ residual
    small_enough = error * _TOLERANCE**2
    while error > small_enough:
        product = prior**-2 * direction
        product += np.bincount(rows, values * direction[columns], size)
        product += np.bincount(columns, values * direction[rows], size)
        step = error / (direction @ product)
        skills, residual = skills + step * direction, residual - step * product
        error, previous = residual @ residual, error
        direction = residual + error / previous * direction
    return skills


def _rate_pairs(seats: Seats, skills: Floats, covariance: Floats) -> PairSkills:
    size = len(seats.players)
    pairs, games = np.unique(seats.partners() @ [size, 1], return_counts=True)
    i, j = np.divmod(pairs, size)
    variances = covariance[i, i] + covariance[j, j] + 2 * covariance[j, i]
    return PairSkills(
        firsts=_int_array(seats.players[i]),
        seconds=_int_array(seats.players[j]),
        skills=_float_array(skills[i] + skills[j]),
        deviations=_float_array(np.sqrt(variances)),
        games=_int_array(games),
    )


def _float_array(values: Floats) -> Sequence[float]:
    return array("f", values.astype(np.float32).tobytes())


def _int_array(values: Ints) -> Sequence[int]:
    return array("q", values.tobytes())


def _night_by_night(seats: Seats) -> Iterator[Equations]:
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

        # Those who join later are left out, so that they cannot affect even the rounding.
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
