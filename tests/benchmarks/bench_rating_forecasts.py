"""How well ratings forecast each night from the nights before, against Elo and openskill.

The measure is the share captured of the log-loss that knowing the true skills gains over a coin.
Both rivals are tuned on other clubs, and may also stretch their forecasts to calibrate them.
"""

import sys
from functools import partial
from itertools import product

import numpy as np
from scipy import optimize, special, stats

from leagues.ranking.ratings.skills import Rating
from tests.benchmarks import simulated_clubs as clubs
from tests.benchmarks.harness import Report

CALIBRATION_SEED, TUNING_SEEDS, SEEDS = 0, range(1000, 1030), range(2000, 2100)
RIVALS = {
    "Elo": [partial(clubs.elo_chances, k=k) for k in (3, 4, 5, 6, 7, 8, 10, 12, 16, 32)],
    "openskill": [
        partial(clubs.openskill_chances, sigma=sigma, tau=tau)
        for sigma, tau in product((0.5, 0.7, 1, 1.5), (0, 0.02))
    ],
}
ELO_BY_MARGIN = [partial(clubs.elo_chances, k=k, by_margin=True) for k in (4, 6, 8, 10, 12, 16)]


def stretched(chances, stretch):
    return special.expit(stretch * special.logit(chances))


def tune(candidates, training):
    """The best of the candidates, and the stretch that suits it."""
    won = np.array([club.first_won for club in training])

    def fit(candidate):
        chances = np.array([candidate(club) for club in training])
        found = optimize.minimize_scalar(
            lambda stretch: clubs.log_loss(stretched(chances, stretch), won), bounds=(0.05, 5)
        )
        return found.fun, found.x, candidate

    _, stretch, best = min(map(fit, candidates), key=lambda fitted: fitted[0])
    settings = ", ".join(f"{name} {value}" for name, value in best.keywords.items())
    return lambda club: stretched(best(club), stretch), f"{settings}, stretch {stretch:.2f}"


def gains(tested, forecasts):
    """For each club, the log-loss gained over a coin."""
    pairs = zip(forecasts, tested, strict=True)
    return np.array([np.log(2) - clubs.log_loss(f, club.first_won) for f, club in pairs])


def coverage(tested, histories, cost, nights):
    covered = []
    for club, history in zip(tested, histories, strict=True):
        truths = [Rating(skill, None, 0).value for skill in clubs.true_skills(club, cost)]
        for night, (player, truth) in product(history.nights[nights], enumerate(truths)):
            rating = night.rating(player)
            covered.append(rating.low <= truth <= rating.high)
    return 100 * np.mean(covered)


def main():
    report = Report("Rating forecasts: 100 clubs, 32 players, 2,000 games played card by card")
    cost = clubs.measure_cost_of_lapses(CALIBRATION_SEED, games=100_000)
    training = [clubs.simulate_club(seed) for seed in TUNING_SEEDS]
    tested = [clubs.simulate_club(seed) for seed in SEEDS]
    lapses = np.sort([club.lapses for club in tested])
    gaps = lapses[:, -2:].sum(axis=1) - lapses[:, :2].sum(axis=1)
    report.note("The best pair beats the worst", 100 * stats.norm.cdf(cost * gaps).mean(), "%")

    histories = [clubs.our_history(club) for club in tested]
    per_cent = gains(tested, [clubs.true_chances(club, cost) for club in tested]).mean() / 100
    ours = gains(tested, map(clubs.our_chances, tested, histories)) / per_cent
    report.note("Captured by Pitchleague, untuned", ours.mean(), "%")
    for name, candidates in RIVALS.items():
        forecast, settings = tune(candidates, training)
        theirs = gains(tested, map(forecast, tested)) / per_cent
        report.note(f"Captured by {name}", theirs.mean(), "%", settings)
        lead = ours - theirs
        report.at_least(
            f"Lead over {name} (standard error {stats.sem(lead):.1f})", lead.mean(), 8, "points"
        )
    forecast, settings = tune(ELO_BY_MARGIN, training)
    theirs = gains(tested, map(forecast, tested)) / per_cent
    report.note("Captured by Elo when it is fed our margins", theirs.mean(), "%", settings)

    covered = coverage(tested, histories, cost, nights=slice(None))
    report.at_least("90% intervals cover the truth", covered, 87, "%")
    report.at_most("90% intervals cover the truth", covered, 93, "%")
    # Old games fade in case people change. These never do, so intervals end up a little wide.
    covered = coverage(tested, histories, cost, nights=slice(-1, None))
    report.note("The last night's intervals alone", covered, "%")
    sys.exit(report.exit_status)


if __name__ == "__main__":
    main()
