import random
from datetime import date, timedelta
from math import sqrt
from statistics import NormalDist

import numpy as np
import pytest
from scipy.linalg import helmert

from leagues.ranking.ratings import solver
from leagues.ranking.ratings.games import RatedGame, Scale
from leagues.ranking.ratings.skills import Forecast, History, NightSkills, Rating
from leagues.ranking.ratings.solver import rate

ANN, BEA, CAL, DOV, EVE = 10, 20, 30, 40, 5
FRIDAY = date(2025, 1, 3)
TO_11 = Scale(6, 3.2 * sqrt(6))
TO_21 = Scale(12, 3.2 * sqrt(12))
PAIRS = ((ANN, CAL), (BEA, DOV))


def game(scores, sides=PAIRS, week=0, scale=TO_11, outright=()):
    return RatedGame(FRIDAY + timedelta(weeks=week), sides, scores, scale, outright)


def mixed_season(seed, players=12, weeks=8):
    """Pairs, cutthroat and three pairs, to 11 and to 21, with no margin past the cap."""
    rng = random.Random(seed)
    games = []
    for week in range(weeks):
        for _ in range(10):
            sides, size = rng.choice([(2, 2), (2, 2), (3, 1), (5, 1), (3, 2)])
            seated = rng.sample(range(100, 100 + min(players, 6 + week)), sides * size)
            table = tuple(tuple(seated[side::sides]) for side in range(sides))
            scores = tuple(rng.randint(-3, 13) for _ in table)
            games.append(game(scores, table, week * 3, rng.choice([TO_11, TO_21])))
    return games


def textbook(games, prior=0.04):
    """The regression as it is usually written: one row for each orthonormal contrast."""
    players = sorted({p for g in games for side in g.sides for p in side})
    today = max(g.date for g in games)
    precision, evidence = np.eye(len(players)) / prior**2, np.zeros(len(players))
    for g in games:
        contrasts = helmert(len(g.sides))
        seated = np.array([[p in side for p in players] for side in g.sides], dtype=float)
        rows = 3.2 * g.scale.hands * contrasts @ seated
        weight = 0.5 ** ((today - g.date).days / 364) / (3.2**2 * g.scale.hands / 2)
        precision += weight * rows.T @ rows
        evidence += weight * rows.T @ contrasts @ g.scores
    covariance = np.linalg.inv(precision)
    return covariance @ evidence, covariance


def skill(games, player=ANN, **settings):
    return rate(games, **settings).nights[-1].rating(player).skill


def test_no_games_give_no_ratings():
    assert rate([]) == History()


def test_one_game_gives_the_rating_worked_out_by_hand():
    # The gap is 8 / (3.2 * 6), at precision 6, shared by four players with a ridge of 625.
    (night,) = rate([game((11, 3))]).nights

    assert night.rating(ANN).skill == pytest.approx(2.5 / (625 + 24))
    assert [night.rating(p).value for p in (ANN, CAL, BEA, DOV)] == [1508, 1508, 1492, 1492]
    assert (night.rating(ANN).low, night.rating(ANN).high) == (1377, 1639)
    assert night.rating(EVE) is None


@pytest.mark.parametrize(("prior", "block"), [(0.04, 128), (0.2, 128), (0.2, 5), (0.01, 4)])
def test_every_night_of_cutthroat_and_mixed_rules_equals_the_textbook_regression(
    prior, block, monkeypatch
):
    monkeypatch.setattr(solver, "_BLOCK", block)
    games = mixed_season(1)

    for night in rate(games, prior=prior).nights:
        skills, covariance = textbook([g for g in games if g.date <= night.date], prior)
        assert list(night.skills) == pytest.approx(skills, abs=1e-7)
        assert list(night.deviations) == pytest.approx(np.sqrt(covariance.diagonal()), abs=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_games_sides_and_seats_does_not_matter(seed):
    games = mixed_season(seed)
    turned = [
        g._replace(sides=tuple(side[::-1] for side in g.sides[::-1]), scores=g.scores[::-1])
        for g in games
    ]
    random.Random(seed).shuffle(turned)

    assert rate(turned) == rate(games)


def test_a_correction_leaves_earlier_nights_exactly_as_they_were():
    games = mixed_season(2)
    corrected = [*games[:50], game((0, 11), ((EVE, 101), (102, 103)), week=15), *games[51:]]

    before, after = rate(games).nights, rate(corrected).nights

    assert after[:5] == before[:5]
    assert all(new.skills != old.skills for new, old in zip(after[5:], before[5:], strict=True))


def test_a_typing_slip_counts_as_no_more_than_a_heavy_win():
    assert skill([game((11, -8))]) < skill([game((11, -9))]) == skill([game((110, 3))])


def test_an_outright_moon_counts_at_the_cap_whatever_the_score():
    assert skill([game((2, 9), outright=(0,))]) == skill([game((110, 3))])
    assert skill([game((9, 2), outright=(1,))]) == skill([game((3, 110))])


def test_a_game_counts_half_after_52_weeks():
    elsewhere = game((11, 3), ((1, 2), (3, 4)), week=52)

    assert skill([game((11, 3)), game((11, 3)), elsewhere]) == pytest.approx(skill([game((11, 3))]))


def test_two_who_only_play_together_share_a_rating_and_the_pair_is_better_known():
    history = rate([game((11, 4))] * 200)
    ann, cal = (history.nights[-1].rating(p) for p in (ANN, CAL))
    pair = history.pairs.rating(CAL, ANN)

    assert (ann.value, ann.low) == (cal.value, cal.low)
    assert (pair.skill, pair.games) == (pytest.approx(2 * ann.skill), 200)
    assert pair.deviation < sqrt(2) * ann.deviation
    assert history.pairs.rating(ANN, BEA) is None
    assert list(history.pairs.ratings()) == list(PAIRS)


def test_a_pairs_interval_allows_for_how_its_players_errors_offset():
    games = mixed_season(5)
    skills, covariance = textbook(games, 0.2)

    pairs = rate(games, prior=0.2).pairs.ratings()

    assert len(pairs) > 20
    for (one, other), rating in pairs.items():
        both = np.isin(range(100, 112), [one, other])
        assert rating.skill == pytest.approx(both @ skills, abs=1e-7)
        assert rating.deviation == pytest.approx(sqrt(both @ covariance @ both))


def test_a_rating_is_provisional_below_40_games():
    assert [Rating(0, 0.04, games).provisional for games in (39, 40)] == [True, False]


def test_the_chance_of_winning_allows_for_what_is_not_known():
    games = mixed_season(3)
    history = rate(games, prior=0.2)
    forecast = Forecast(history.nights[-1], history.covariance, prior=0.2)
    skills, covariance = textbook(games, 0.2)
    signs = np.array([1, 1, -1] + [0] * 9)

    variance = 1 / 6 + signs @ covariance @ signs + 0.2**2
    expected = NormalDist().cdf(signs @ skills / sqrt(variance))
    assert forecast.chance((100, 101), (102, EVE), hands=6) == pytest.approx(expected)
    assert forecast.chance((102, EVE), (100, 101), hands=6) == pytest.approx(1 - expected)


def test_a_large_club_gets_the_same_ratings_and_intervals_on_the_latest_night_only(monkeypatch):
    games = mixed_season(4)
    small = rate(games)
    monkeypatch.setattr(solver, "LARGE_CLUB", 8)

    large = rate(games)

    for ours, exact in zip(large.nights, small.nights, strict=True):
        assert list(ours.skills) == pytest.approx(list(exact.skills), abs=1e-8)
    with_interval = [night.rating(100).low is not None for night in large.nights]
    assert with_interval == [True] * 3 + [False] * 4 + [True]
    chances = [
        Forecast(history.nights[-1], history.covariance, 0.04).chance((100,), (101,), hands=6)
        for history in (large, small)
    ]
    assert not large.covariance
    assert chances[0] == pytest.approx(chances[1], abs=0.001)


def test_a_large_club_whose_games_were_all_level_is_all_average(monkeypatch):
    monkeypatch.setattr(solver, "LARGE_CLUB", 2)

    nights = rate([game((7, 7)), game((7, 7), week=1)]).nights

    assert [list(night.skills) for night in nights] == [[0] * 4] * 2


def test_chances_at_a_cutthroat_table_match_games_drawn_at_random():
    night = NightSkills(FRIDAY, (ANN, BEA, CAL), (0.2, 0.0, -0.1), (0.03,) * 3, (50,) * 3)
    noise = sqrt(0.5 / 6 + 0.03**2)
    tops = np.random.default_rng(0).normal(night.skills, noise, (100_000, 3)).argmax(axis=1)

    chances = Forecast(night, (), 0.04).chances([(ANN,), (BEA,), (CAL,)], hands=6)

    assert chances == pytest.approx(np.bincount(tops) / len(tops), abs=0.01)
