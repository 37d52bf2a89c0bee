"""How true the race's chances are, over seasons played card by card, and how long they take.

The seasons come from `card_table`, which knows nothing of ratings or margins. Each is forecast
after a quarter, a half and three quarters of its rounds. Each club plays two: in its first the
ratings know little that the table does not, so only the second is judged against coin flips.
"""

import sys
from datetime import date, timedelta
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from leagues.formats.deciding import Decide
from leagues.formats.round_robin import round_robin
from leagues.ranking.race import chances
from leagues.ranking.race.endings import OpenMatch
from leagues.ranking.race.outlook import Status
from leagues.ranking.race.proofs import Proofs
from leagues.ranking.race.season import Season
from leagues.ranking.ratings.games import RatedGame, scale_of
from leagues.ranking.ratings.skills import DEFAULT_PRIOR, Forecast, NightSkills
from leagues.ranking.ratings.solver import rate
from leagues.ranking.results import Entrant, GameScore, MatchResult, Results, Side
from leagues.ranking.settings import Measure, RankingSettings, TieBreak
from leagues.ranking.standings import standings
from scoring.engine import Rules, resolve_rules
from tests.benchmarks.card_table import play_games, play_hands
from tests.benchmarks.harness import Report, median_seconds, throwaway_site

SEASONS, PAIRS, PLACES, HANDS = 300, 10, 4, 8
# The product makes up to 4,000. Fewer only blur the chances, and keep this to a few minutes.
RUNS = 500
# As in `simulated_clubs`: a club's best pair beats its worst about three times in four.
MEAN_LAPSES, LAPSES_SPREAD = 0.45, 0.215
COIN = Forecast(NightSkills(date.min, (), (), (), ()), (), prior=1e-6)
ROSTERS = {entry: (2 * entry, 2 * entry + 1) for entry in range(PAIRS)}
ENTRANTS = tuple(map(Entrant, ROSTERS))


class League(NamedTuple):
    rules: Rules
    games: int
    cycles: int
    settings: RankingSettings


TO_ELEVEN = resolve_rules("four-point")
LEAGUES = {
    "One game a match": League(TO_ELEVEN, 1, 2, RankingSettings()),
    "Three games, each a win": League(TO_ELEVEN, 3, 1, RankingSettings(wins_count="games")),
    "Total points": League(
        resolve_rules("four-point", {"target": None, "hands": HANDS}),
        games=1,
        cycles=2,
        settings=RankingSettings(measure=Measure.TOTAL_POINTS, tie_breaks=(TieBreak.WINS,)),
    ),
}


def play(league, lapses, rng):
    """A game at each row of four lapse rates."""
    if league.rules.target:
        totals, winners = play_games(lapses, rng)
        return [
            GameScore(tuple(t), (w,))
            for t, w in zip(totals.tolist(), winners.tolist(), strict=True)
        ]
    dealers = rng.integers(4, size=len(lapses))
    totals = sum(play_hands(lapses, (dealers + hand) % 4, rng).change for hand in range(HANDS))
    return [GameScore(tuple(t), leaders(t)) for t in totals.tolist()]


def leaders(figures):
    return tuple(side for side, figure in enumerate(figures) if figure == max(figures))


def seasons(league, rng):
    draws = list(round_robin(list(ROSTERS))) * league.cycles
    fixtures = [(n, a, b) for n, draw in enumerate(draws, 1) for (a,), (b,) in draw.tables]
    seats = np.repeat(
        [(2 * a, 2 * b, 2 * a + 1, 2 * b + 1) for _, a, b in fixtures], league.games, 0
    )
    for _ in range(SEASONS // 100):
        lapses = rng.normal(MEAN_LAPSES, LAPSES_SPREAD, (50, 2 * PAIRS)).clip(0, 1).repeat(2, 0)
        scores = iter(play(league, lapses[:, seats].reshape(-1, 4), rng))
        for _ in lapses:
            yield [match(*each, [next(scores) for _ in range(league.games)]) for each in fixtures]


def match(number, first, second, games):
    won = [sum(game.winners == (side,) for game in games) for side in (0, 1)]
    night = date(2026, 1, 6) + timedelta(weeks=number)
    return MatchResult((Side((first,)), Side((second,))), tuple(games), leaders(won), number, night)


def forecasts(league, matches, last_year=()):
    """For each entry that is not proved in or out: its chance, a coin's, and what happened."""
    final = standings(Results(ENTRANTS, tuple(matches)), league.settings)
    level = {row.rank: sum(other.rank == row.rank for other in final) for row in final}
    got_in = {r.entry: np.clip((PLACES + 1 - r.rank) / level[r.rank], 0, 1) for r in final}
    scale = scale_of(league.rules)
    earlier = tuple(m._replace(night=m.night - timedelta(weeks=52)) for m in last_year)
    for quarter in (1, 2, 3):
        reached = round(matches[-1].round * quarter / 4)
        played = tuple(m for m in matches if m.round <= reached)
        left = [OpenMatch(ids(m), m.round, m.night, league.games, Decide.GAMES) for m in matches]
        season = Season(Results(ENTRANTS, played), league.settings, left[len(played) :], PLACES)
        history = rate(
            [
                RatedGame(m.night, tuple(ROSTERS[e] for e in ids(m)), game.points, scale)
                for m in earlier + played
                for game in m.games
            ]
        )
        rated = Forecast(history.nights[-1], history.covariance, DEFAULT_PRIOR)
        ours, coin = (chances.chances(season, f, ROSTERS, league.rules, 1) for f in (rated, COIN))
        proofs = Proofs(season)
        yield from (
            (ours[e], coin[e], got_in[e]) for e in ROSTERS if proofs.status(e) is Status.OPEN
        )


def ids(match):
    return tuple(side.entries[0] for side in match.sides)


def calibration(report):
    for seed, (name, league) in enumerate(LEAGUES.items()):
        played, by_season = seasons(league, np.random.default_rng(seed)), []
        for first, second in zip(played, played, strict=True):
            by_season.append(np.array(list(forecasts(league, first))))
            by_season.append(np.array(list(forecasts(league, second, first))))
        ours, _, happened = np.concatenate(by_season).T
        tenths = np.minimum(ours * 10, 9).astype(int)
        errors = 100 * np.bincount(tenths, happened - ours) / np.bincount(tenths)
        report.at_most(f"{name}: the worst tenth is out by", abs(errors).max(), 5, "points")
        by_tenth = " ".join(f"{error:+.1f}" for error in errors)
        report.note("  Forecasts; happened less forecast, by tenth", len(ours), "", by_tenth)
        gain, error = gain_over_coin(by_season[1::2])
        report.at_least(
            f"  Brier score against coin flips (standard error {error:.1f})", gain, 0, "%"
        )
        gain, error = gain_over_coin(by_season[::2])
        report.note(f"  The same in a first season (standard error {error:.1f})", gain, "%")


def gain_over_coin(by_season):
    columns = (season.T for season in by_season)
    ours, coin = np.array([[((o - h) ** 2).sum(), ((c - h) ** 2).sum()] for o, c, h in columns]).T
    gains = 100 * (coin - ours) / coin.mean()
    return gains.mean(), gains.std() / len(gains) ** 0.5


def timing(report):
    from leagues.clubs.services.clubs import create_club
    from leagues.matches.services.results import enter_score
    from leagues.race.goal import goal_of
    from leagues.race.queries import compute_outlook
    from leagues.standings.queries import standings_for
    from tests.cast import DESK, pairs, scheduled, start

    league = scheduled(start(create_club("Bench", owner=None), names=pairs(40), playoff_places=8))
    stage, rng = league.stages.first(), np.random.default_rng(40)
    for reached in (1, 20, 35):
        for each in stage.matches.filter(round__number__lte=reached, status="ready"):
            enter_score(each, rng.permutation([11, rng.integers(11)]).tolist(), by=DESK)
        goal = goal_of(stage, standings_for(stage))
        report.gauge.restart()
        seconds = median_seconds(lambda goal=goal: compute_outlook(stage, goal), runs=3)
        report.at_most(f"40 pairs after round {reached} of 39, from the database", seconds, 1, "s")


def main():
    report = Report(f"The race: {SEASONS} seasons of each kind, {PLACES} places for {PAIRS} pairs")
    with patch.object(chances, "MOST_RUNS", RUNS):
        calibration(report)
    # With no server, each result would work out the race inline.
    with throwaway_site(), patch("leagues.core.background.Job.dispatch"):
        timing(report)
    sys.exit(report.exit_status)


if __name__ == "__main__":
    main()
