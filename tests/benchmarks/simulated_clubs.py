"""Clubs whose players' true skills are known, and three ways to forecast their games."""

from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from openskill.models import PlackettLuce
from scipy import optimize, stats

from leagues.ranking.ratings.games import RatedGame, scale_of
from leagues.ranking.ratings.skills import DEFAULT_PRIOR, Forecast
from leagues.ranking.ratings.solver import rate
from scoring.engine import resolve_rules
from tests.benchmarks.card_table import play_games

PLAYERS, NIGHTS, ROUNDS = 32, 50, 5
# The spread at which a club's best pair beats its worst about three times in four.
MEAN_LAPSES, LAPSES_SPREAD = 0.45, 0.215
SCALE = scale_of(resolve_rules("four-point"))


class SimulatedClub(NamedTuple):
    """All but `lapses` are by night and game. Seats 0 and 2 play seats 1 and 3."""

    lapses: np.ndarray
    seats: np.ndarray
    totals: np.ndarray
    first_won: np.ndarray

    def games(self, night):
        rows = zip(self.seats[night].tolist(), self.totals[night].tolist(), strict=True)
        return [((a, c), (b, d), scores) for (a, b, c, d), scores in rows]


def simulate_club(seed):
    """A year of weekly nights, with partners drawn afresh for each game."""
    rng = np.random.default_rng(seed)
    lapses = _draw_lapses(rng, PLAYERS)
    rounds = rng.permuted(np.tile(np.arange(PLAYERS), (NIGHTS * ROUNDS, 1)), axis=1)
    totals, winner = play_games(lapses[rounds.reshape(-1, 4)], rng)
    return SimulatedClub(
        lapses,
        rounds.reshape(NIGHTS, -1, 4),
        totals.reshape(NIGHTS, -1, 2),
        winner.reshape(NIGHTS, -1) == 0,
    )


def measure_cost_of_lapses(seed, games):
    """The probit slope of winning on lapse rates, from wins and losses in games of its own."""
    rng = np.random.default_rng(seed)
    lapses = _draw_lapses(rng, (games, 4))
    first_won = np.concatenate([play_games(part, rng)[1] == 0 for part in np.split(lapses, 20)])
    edge = _edge(lapses)
    fit = optimize.minimize_scalar(
        lambda slope: log_loss(stats.norm.cdf(slope * edge), first_won), bounds=(0, 3)
    )
    return fit.x


def true_skills(club, cost):
    """On the ratings' scale, where a side stronger by d wins with chance Φ(d √hands)."""
    return cost * (MEAN_LAPSES - club.lapses) / np.sqrt(SCALE.hands)


def true_chances(club, cost):
    return stats.norm.cdf(cost * _edge(club.lapses[club.seats]))


def log_loss(chances, first_won):
    return -np.log(np.where(first_won, chances, 1 - chances).clip(1e-12)).mean()


def our_history(club):
    games = [
        RatedGame(date(2025, 1, 3) + timedelta(weeks=night), (first, second), tuple(scores), SCALE)
        for night in range(NIGHTS)
        for first, second, scores in club.games(night)
    ]
    return rate(games)


def our_chances(club, history):
    """Earlier nights keep no covariance, so this forecasts as a very large club would."""
    chances = np.full(club.first_won.shape, 0.5)
    for night, before in enumerate(history.nights[:-1], start=1):
        forecast = Forecast(before, (), DEFAULT_PRIOR)
        chances[night] = [forecast.chance(a, b, hands=SCALE.hands) for a, b, _ in club.games(night)]
    return chances


def elo_chances(club, k, by_margin=False):
    """A side's rating is the mean of its players', and each of them moves by the same amount.

    Elo learns from who won. `by_margin` feeds it our scaled margin instead.
    """
    ratings = [0.0] * PLAYERS

    def expected(first, second):
        gap = sum(ratings[p] for p in first) - sum(ratings[p] for p in second)
        return 1 / (1 + 10 ** (-gap / 2 / 400))

    chances = np.empty(club.first_won.shape)
    for night in range(NIGHTS):
        games = club.games(night)
        chances[night] = [expected(first, second) for first, second, _ in games]
        for (first, second, scores), won in zip(games, club.first_won[night].tolist(), strict=True):
            result = 0.5 + 0.4 * (scores[0] - scores[1]) / SCALE.margin if by_margin else won
            step = k * (result - expected(first, second))
            for winner, loser in zip(first, second, strict=True):
                ratings[winner] += step
                ratings[loser] -= step
    return chances


def openskill_chances(club, sigma, tau):
    model = PlackettLuce(sigma=sigma, tau=tau)
    ratings = [model.rating() for _ in range(PLAYERS)]

    def teams(*sides):
        return [[ratings[player] for player in side] for side in sides]

    chances = np.empty(club.first_won.shape)
    for night in range(NIGHTS):
        games = club.games(night)
        chances[night] = [model.predict_win(teams(first, second))[0] for first, second, _ in games]
        for (first, second, _), won in zip(games, club.first_won[night].tolist(), strict=True):
            rated = model.rate(teams(first, second), ranks=[0, 1] if won else [1, 0])
            for player, rating in zip(first + second, rated[0] + rated[1], strict=True):
                ratings[player] = rating
    return chances


def _draw_lapses(rng, shape):
    return rng.normal(MEAN_LAPSES, LAPSES_SPREAD, shape).clip(0, 1)


def _edge(lapses):
    return lapses[..., 1] + lapses[..., 3] - lapses[..., 0] - lapses[..., 2]
