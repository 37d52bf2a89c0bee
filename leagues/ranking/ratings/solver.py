"""Solve the normal equations once for each night. Import this only where it is needed."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import cg

from leagues.ranking.ratings.games import RatedGame, comparisons
from leagues.ranking.ratings.skills import (
    DEFAULT_PRIOR,
    HALF_LIFE_DAYS,
    History,
    NightSkills,
    PairSkills,
)

LARGE_CLUB = 500
"""An inverse costs the cube of the players, so above this only the latest night gets one."""

Floats = NDArray[np.float64]


def rate(games: Iterable[RatedGame], *, prior: float = DEFAULT_PRIOR) -> History:
    """Rate everyone after each night, from that night's games and the earlier ones alone."""
    by_night: dict[date, list[RatedGame]] = defaultdict(list)
    for game in games:
        by_night[game.date].append(game)
    if not by_night:
        return History()

    equations = _NormalEquations(prior)
    *earlier, latest = sorted(by_night)
    nights = []
    for day in earlier:
        equations.add_night(day, by_night[day])
        nights.append(equations.solve(None if equations.large else equations.covariance()))

    equations.add_night(latest, by_night[latest])
    covariance = equations.covariance()
    nights.append(equations.solve(covariance))
    pairs = _rate_pairs(chain.from_iterable(by_night.values()), nights[-1], covariance)
    return History(tuple(nights), pairs, () if equations.large else _floats(covariance))


class _NormalEquations:
    """All the evidence up to one night, over the players seen so far in order of their ids."""

    def __init__(self, prior: float) -> None:
        self.ridge = prior**-2
        self.date = date.min
        self.games: Counter[int] = Counter()
        self.players = np.empty(0, dtype=np.int64)
        self.information = sparse.csr_array((0, 0), dtype=np.float64)
        self.evidence: Floats = np.empty(0)

    @property
    def large(self) -> bool:
        return len(self.players) > LARGE_CLUB

    def add_night(self, day: date, games: Sequence[RatedGame]) -> None:
        self.games.update(chain.from_iterable(_sides(games)))
        self._make_room()
        readings = sorted(chain.from_iterable(map(comparisons, games)))
        firsts, seconds, gaps, precisions = zip(*readings, strict=True)
        weights = np.sqrt(precisions)
        design = self._seating(firsts, weights) - self._seating(seconds, weights)

        kept = 0.5 ** ((day - self.date).days / HALF_LIFE_DAYS)
        self.information = kept * self.information + design.T @ design
        self.evidence = kept * self.evidence + design.T @ (weights * gaps)
        self.date = day

    def covariance(self) -> Floats:
        # In place, because one copy for 5,000 players is 200 MB.
        precision = self.information.toarray(order="F")
        precision[np.diag_indices_from(precision)] += self.ridge
        factor, _ = linalg.cho_factor(precision, lower=True, overwrite_a=True, check_finite=False)
        inverse: Floats = linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        for column in range(1, len(inverse)):
            inverse[:column, column] = inverse[column, :column]
        return inverse

    def solve(self, covariance: Floats | None) -> NightSkills:
        size = len(self.players)
        if covariance is None:
            precision = self.information + self.ridge * sparse.eye_array(size)
            skills, _ = cg(precision, self.evidence, rtol=1e-12)
            deviations = np.full(size, np.nan)
        else:
            skills, deviations = covariance @ self.evidence, np.sqrt(covariance.diagonal())
        players = array("q", self.players.tobytes())
        games = array("i", map(self.games.__getitem__, players))
        return NightSkills(self.date, players, _floats(skills), _floats(deviations), games)

    def _make_room(self) -> None:
        """Give tonight's newcomers their rows and columns."""
        size = len(self.games)
        if size == len(self.players):
            return
        players = np.array(sorted(self.games), dtype=np.int64)
        moved = np.searchsorted(players, self.players)
        old = self.information.tocoo()
        self.information = sparse.csr_array(
            (old.data, (moved[old.row], moved[old.col])), shape=(size, size)
        )
        evidence = np.zeros(size)
        evidence[moved] = self.evidence
        self.players, self.evidence = players, evidence

    def _seating(self, sides: Sequence[Sequence[int]], weights: Floats) -> sparse.csr_array:
        """A row for each side, with its weight in the column of each of its players."""
        sizes = [len(side) for side in sides]
        columns = np.searchsorted(self.players, list(chain.from_iterable(sides)))
        return sparse.csr_array(
            (np.repeat(weights, sizes), columns, np.cumsum([0, *sizes])),
            shape=(len(sides), len(self.players)),
        )


def _sides(games: Iterable[RatedGame]) -> Iterator[Sequence[int]]:
    return chain.from_iterable(game.sides for game in games)


def _rate_pairs(games: Iterable[RatedGame], night: NightSkills, covariance: Floats) -> PairSkills:
    seated = [side for side in _sides(games) if len(side) == 2]
    if not seated:
        return PairSkills()
    places = np.sort(np.searchsorted(night.players, seated))
    size = len(night.players)
    pairs, counts = np.unique(places[:, 0] * size + places[:, 1], return_counts=True)
    i, j = np.divmod(pairs, size)
    players, skills = np.asarray(night.players), np.asarray(night.skills)
    return PairSkills(
        firsts=array("q", players[i].tolist()),
        seconds=array("q", players[j].tolist()),
        skills=_floats(skills[i] + skills[j]),
        deviations=_floats(np.sqrt(covariance[i, i] + covariance[j, j] + 2 * covariance[i, j])),
        games=array("i", counts.tolist()),
    )


def _floats(values: Floats) -> Sequence[float]:
    return array("f", values.astype(np.float32).tobytes())
