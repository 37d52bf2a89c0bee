"""Plays out the rest of a season many times from the ratings, and counts who gets a place.

Each run draws everyone's skill once, from the ratings' uncertainty, and then one margin for each
game. Arrays have a row for each entry or match, and a column for each run.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leagues.formats.deciding import Decide
from leagues.ranking.race.season import Season
from leagues.ranking.ratings.games import MARGIN_CAP, scale_of
from leagues.ranking.ratings.skills import Forecast
from leagues.ranking.settings import Measure, TieBreak
from scoring.engine import Rules

Array = NDArray[Any]

MOST_RUNS, FEWEST_RUNS = 4000, 250
MOST_GAMES = 3_000_000
"""Over all runs. A longer season gets fewer runs, and past the fewest it gets no chances."""
MOST_ENTRIES = 400
_CELLS_A_BATCH = 200_000
_ABOVE_ANY_SCORE = np.float64(2**24)
_PRIOR_GAMES = 8
"""How many of the season's games weigh as much as what the rules say of a usual score."""


def chances(
    season: Season,
    forecast: Forecast,
    rosters: Mapping[int, Sequence[int]],
    rules: Rules,
    tables: int,
) -> dict[int, float]:
    """By entry. `rosters` has those who sit down, over the `tables` of a match."""
    games = sum(match.length for match in season.matches)
    runs = min(MOST_RUNS, MOST_GAMES // max(games, 1))
    if not games or runs < FEWEST_RUNS or len(season.rows) > MOST_ENTRIES:
        return {}
    entries = list(rosters)
    # The same luck every time, so that a chance moves only when something has happened.
    rng = np.random.default_rng(0)
    strengths = _draw_strengths(forecast, list(rosters.values()), tables, runs, rng)
    play = _Simulation(season, entries, rules, rng)
    batches = np.array_split(strengths, -(-runs * len(season.matches) // _CELLS_A_BATCH), axis=1)
    through = sum(play.through(batch).sum(axis=1) for batch in batches)
    return dict(zip(entries, np.divide(through, runs).tolist(), strict=True))


def _draw_strengths(
    forecast: Forecast,
    rosters: list[Sequence[int]],
    tables: int,
    runs: int,
    rng: np.random.Generator,
) -> Array:
    """Of each entry's usual side. Someone with no rating, or no name, is a newcomer."""
    night = forecast.night
    seats = [[night.position(p) for p in roster] or [None] * 2 * tables for roster in rosters]
    rated = np.array([at for own in seats for at in own if at is not None], dtype=np.int64)
    owners = [row for row, own in enumerate(seats) for at in own if at is not None]
    weights = np.equal.outer(np.arange(len(seats)), owners).astype(float)
    if forecast.covariance:
        high, low = np.maximum.outer(rated, rated), np.minimum.outer(rated, rated)
        of_players = np.asarray(forecast.covariance)[high * (high + 1) // 2 + low]
        covariance = weights @ of_players @ weights.T
    else:
        covariance = np.diag(weights @ np.asarray(night.deviations)[rated] ** 2)
    # The little more keeps it positive definite, which its stored form has rounded.
    covariance += np.diag([(own.count(None) + 1e-3) * forecast.prior**2 for own in seats])
    errors = np.linalg.cholesky(covariance) @ rng.standard_normal((len(seats), runs))
    means = weights @ np.asarray(night.skills)[rated]
    return np.asarray((means[:, None] + errors) / tables, dtype=np.float32)


def _column(values: Sequence[float]) -> Array:
    return np.array(values, dtype=np.float32)[:, None]


class _Simulation:
    def __init__(
        self, season: Season, entries: list[int], rules: Rules, rng: np.random.Generator
    ) -> None:
        self.season, self.rules, self.rng, self.scale = season, rules, rng, scale_of(rules)
        matches, at = season.matches, {entry: row for row, entry in enumerate(entries)}
        self.sides = np.array([[at[entry] for entry in match.sides] for match in matches]).T
        self.left = _column([match.length - len(match.games) for match in matches])
        self.lead = _column([match.lead for match in matches])
        self.ahead = _column([sum(g.points[0] - g.points[1] for g in m.games) for m in matches])
        self.stops = _column([match.decided_by is Decide.BEST_OF for match in matches]) > 0
        self.by_points = _column([match.decided_by is Decide.POINTS for match in matches]) > 0

        tallies = [season.rows[entry].tally for entry in entries]
        self.score = _column([season.score(entry)[1] for entry in entries])
        self.so_far = {
            name: _column([getattr(tally, name) for tally in tallies])
            for name in ("played", "won", "difference", "points_for")
        }
        met = [
            (e, o, c.won - c.lost) for e in entries for c in season.credits[e] for o in c.opponents
        ]
        self.met = np.array([(at[e], at[o], net) for e, o, net in met], dtype=int).reshape(-1, 3).T

        names = sorted(set(season.divisions.values()))
        groups = [
            names.index(season.divisions[e]) if e in season.divisions else -1 for e in entries
        ]
        sizes = Counter(groups)
        self.group = np.array(groups)[:, None]
        self.first = _column([sum(n for g, n in sizes.items() if g < own) for own in groups])
        self._measure_games()

    def _measure_games(self) -> None:
        """How far apart two sides' scores usually are, and the middle of them."""
        credits = (c for own in self.season.credits.values() for c in own if len(c.games) > 0)
        scored = np.array([(c.points_for, c.points_against, len(c.games)) for c in credits])
        mine, theirs, games = scored.reshape(-1, 3).T
        usual, weight = self.scale.margin, 2 * _PRIOR_GAMES  # Each game is there for both sides.

        def spread(errors: Array, prior: float) -> float:
            squares = np.minimum(errors**2 / games, (MARGIN_CAP * usual) ** 2)
            return sqrt((squares.sum() + weight * prior**2) / (len(games) + weight))

        middles, prior = (mine + theirs) / 2, self.scale.hands * self.rules.top_bid / 3
        self.middle = float((middles.sum() + weight * prior) / (games.sum() + weight))
        self.middle_spread = spread(middles - games * self.middle, usual / 4)
        self.margin_spread = spread(mine - theirs, usual)

    def through(self, strengths: Array) -> Array:
        """Whether each entry gets a place, in each of these runs."""
        net, counted, drawn, margin, middle = self._play(strengths)
        wins, losses = (counted - drawn + net) / 2, (counted - drawn - net) / 2
        won, draws, played = self._total(wins, losses), self._total(drawn), self._total(counted)
        difference = self._total(margin, -margin)
        points = self._total(middle) + difference / 2
        settings = self.season.settings
        lost = played - won - draws
        gained = {
            Measure.WINS: won + draws / 2,
            Measure.LEAGUE_POINTS: won * settings.win
            + draws * settings.draw
            + lost * settings.loss,
            Measure.TOTAL_POINTS: points,
            Measure.DIFFERENCE: difference,
        }
        score = self.score + gained[settings.measure]
        figures = {
            TieBreak.DIFFERENCE: self.so_far["difference"] + difference,
            TieBreak.POINTS_FOR: self.so_far["points_for"] + points,
            TieBreak.WINS: self.so_far["won"] + won,
        }
        rank = _split(np.broadcast_to(self.group, score.shape), score)
        for rule in settings.tie_breaks:
            if rule is TieBreak.HEAD_TO_HEAD:
                for _ in range(2):  # Those who are still level are compared among themselves.
                    rank = _split(rank, self._head_to_head(rank, net))
            elif rule in figures:
                rank = _split(rank, figures[rule])
            else:
                break  # It cannot be foreseen, so it is a lot.
        place = _split(rank, self.rng.random(rank.shape)) - self.first

        each, extra = self.season.shares
        comes_next = (place == each) & (self.group >= 0)
        played = np.maximum(self.so_far["played"] + played, 1)
        across = _split(_split(~comes_next, score / played), figures[TieBreak.DIFFERENCE] / played)
        is_extra = comes_next & (_split(across, self.rng.random(rank.shape)) < extra)
        return np.asarray((place < each) & (self.group >= 0) | is_extra)

    def _play(self, strengths: Array) -> tuple[Array, ...]:
        """For each match's first side: wins less losses, results, draws, margin and middle."""
        rules, gap = self.rules, strengths[self.sides[0]] - strengths[self.sides[1]]
        expected = gap * (sqrt(self.scale.hands) * self.scale.margin)
        net, games, drawn, margins, middles = np.zeros((5, *gap.shape), dtype=np.float32)
        for game in range(int(self.left.max())):
            left = self.left - game
            playing = (left > 0) & ~(self.stops & (abs(self.lead + net) > left))
            exact = expected + self.margin_spread * self._noise(gap)
            margin = np.rint(exact)
            if rules.target or rules.on_tie != "draw":
                margin = np.copysign(np.maximum(abs(margin), 1), exact)
            if rules.target and not rules.hands:
                middle = rules.target + 0.5 - abs(margin) / 2
            else:
                middle = self.middle + self.middle_spread * self._noise(gap)
            net += playing * np.sign(margin)
            games += playing
            drawn += playing & (margin == 0)
            margins += playing * margin
            middles += playing * middle
        if self.season.settings.wins_count == "matches":
            net = np.sign(np.where(self.by_points, self.ahead + margins, self.lead + net))
            games, drawn = np.ones_like(net), 1 - abs(net)
        return net, games, drawn, margins, middles

    def _noise(self, like: Array) -> Array:
        return self.rng.standard_normal(like.shape, dtype=np.float32)

    def _head_to_head(self, rank: Array, net: Array) -> Array:
        to_come = net * (rank[self.sides[0]] == rank[self.sides[1]])
        entry, opponent, nets = self.met
        past = nets[:, None] * (rank[entry] == rank[opponent])
        return self._total(to_come, -to_come) + self._by_entry(entry, past)

    def _total(self, first: Array, second: Array | None = None) -> Array:
        """Each entry's sum of its sides' figures. Without `second`, both sides have the same."""
        theirs = first if second is None else second
        return self._by_entry(self.sides[0], first) + self._by_entry(self.sides[1], theirs)

    def _by_entry(self, owners: Array, values: Array) -> Array:
        totals = np.zeros((len(self.score), values.shape[1]), dtype=np.float32)
        for entry in np.unique(owners):
            totals[entry] = values[owners == entry].sum(axis=0)
        return totals


def _split(rank: Array, values: Array) -> Array:
    """Ranks from 0, where those who share a `rank` are told apart by the higher value."""
    keys = rank * _ABOVE_ANY_SCORE - values
    order = keys.argsort(axis=0)
    ordered = np.take_along_axis(keys, order, axis=0)
    steps = np.zeros(rank.shape, dtype=np.int16)
    steps[1:] = ordered[1:] != ordered[:-1]
    ranks = np.empty_like(steps)
    np.put_along_axis(ranks, order, steps.cumsum(axis=0), axis=0)
    return ranks
