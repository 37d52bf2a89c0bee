"""Solves the normal equations once for each night. Import this only where it is needed."""

from array import array
from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import cg

from leagues.ranking.ratings.equations import Equations, Floats, Ints, Seats, night_by_night
from leagues.ranking.ratings.games import RatedGame
from leagues.ranking.ratings.skills import DEFAULT_PRIOR, History, NightSkills, PairSkills

LARGE_CLUB = 500
"""An inverse costs the cube of the players, so above this only the latest night gets one."""


def rate(games: Sequence[RatedGame], *, prior: float = DEFAULT_PRIOR) -> History:
    """Rate everyone after each night, from that night's games and the earlier ones alone."""
    if not games:
        return History()
    seats, latest = Seats(games), max(game.date for game in games)
    nights = []
    for equations in night_by_night(seats):
        size = len(equations.players)
        if size <= LARGE_CLUB or equations.date == latest:
            skills, root = _invert(equations, prior)
            deviations = np.sqrt(np.einsum("ij,ij->j", root, root))
        else:
            skills, deviations = _iterate(equations, prior), np.full(size, np.nan)
        players, counts = _ints(equations.players), _ints(equations.games)
        nights.append(
            NightSkills(equations.date, players, _floats(skills), _floats(deviations), counts)
        )

    covariance = linalg.lapack.dlauum(root, lower=True, overwrite_c=True)[0]
    triangle = _floats(covariance[np.tril_indices(size)]) if size <= LARGE_CLUB else ()
    return History(tuple(nights), _rate_pairs(seats, skills, covariance), triangle)


def _invert(equations: Equations, prior: float) -> tuple[Floats, Floats]:
    """The skills, and a lower triangular root of their covariance, which is `root.T @ root`."""
    size = len(equations.players)
    # One matrix, overwritten at each step: for 5,000 players it is 200 MB.
    precision = np.zeros((size, size), order="F")
    precision[equations.rows, equations.columns] = equations.values
    precision[np.diag_indices(size)] += prior**-2
    factor = linalg.cho_factor(precision, lower=True, overwrite_a=True, check_finite=False)
    skills = linalg.cho_solve(factor, equations.evidence, check_finite=False)
    return skills, linalg.lapack.dtrtri(factor[0], lower=True, overwrite_c=True)[0]


def _iterate(equations: Equations, prior: float) -> Floats:
    """The skills alone, by conjugate gradients, which the prior makes converge quickly."""
    size = len(equations.players)
    lower = sparse.csr_array((equations.values, (equations.rows, equations.columns)), (size, size))
    precision = lower + lower.T + sparse.diags_array(prior**-2 - lower.diagonal())
    return cg(precision, equations.evidence, rtol=1e-12)[0]


def _rate_pairs(seats: Seats, skills: Floats, covariance: Floats) -> PairSkills:
    size = len(seats.players)
    pairs, games = np.unique(seats.partners() @ [size, 1], return_counts=True)
    i, j = np.divmod(pairs, size)
    return PairSkills(
        firsts=_ints(seats.players[i]),
        seconds=_ints(seats.players[j]),
        skills=_floats(skills[i] + skills[j]),
        deviations=_floats(np.sqrt(covariance[i, i] + covariance[j, j] + 2 * covariance[j, i])),
        games=_ints(games),
    )


def _floats(values: Floats) -> Sequence[float]:
    return array("f", values.astype(np.float32).tobytes())


def _ints(values: Ints) -> Sequence[int]:
    return array("q", values.tobytes())
