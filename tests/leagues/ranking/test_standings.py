from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leagues.ranking.credits import Tally
from leagues.ranking.nights import by_night
from leagues.ranking.results import (
    Adjustment,
    Entrant,
    GameScore,
    NightTotal,
    Results,
    as_of_round,
    half,
)
from leagues.ranking.settings import Measure, RankingSettings, TieBreak
from leagues.ranking.standings import standings
from tests.leagues.ranking.seasons import A, B, C, D, night, played, ranks, season, table

THREE_NIGHTS = season(
    played(1, (A, B), (20, 4)), played(2, (A, B), (2, 9)), played(3, (A, B), (7, 12))
)


def test_every_column():
    results = season(
        played(1, (A, B), (11, 7), sets=(1, 2)),
        played(2, (A, C), (6, 6), sets=(0, 1)),
        played(3, (D, A), (12, -2), sets=(0, 3)),
    )

    assert table(results, win=3, draw=1, loss=0.5)[A].tally == Tally(
        played=3,
        won=1,
        drawn=1,
        lost=1,
        league_points=4.5,
        points_for=15,
        points_against=25,
        difference=-10,
        games=3,
        average=5,
        best_game=11,
        sets=4,
        points_awarded=0,
        sets_known=True,
        games_known=True,
    )


@pytest.mark.parametrize(
    ("measure", "first", "score"),
    [
        (Measure.WINS, B, 2),
        (Measure.LEAGUE_POINTS, B, 4),
        (Measure.TOTAL_POINTS, A, 29),
        (Measure.AVERAGE, A, 9.666667),
        (Measure.DIFFERENCE, A, 4),
    ],
)
def test_the_first_measure_leads(measure, first, score):
    leader = next(iter(table(THREE_NIGHTS, measure=measure).values()))

    assert (leader.entry, leader.score) == (first, score)


def test_the_bidder_who_goes_out_on_fewer_points_has_the_win():
    match = played(1, (A, B))._replace(games=(GameScore((11, 12), (0,)),), winners=(0,))

    assert ranks(table(season(match))) == [(A, 1), (B, 2)]


@pytest.mark.parametrize(("wins_count", "record"), [("matches", (1, 0)), ("games", (2, 1))])
def test_wins_count_matches_or_games(wins_count, record):
    results = season(played(1, (A, B), (11, 3), (5, 11), (11, 9)))

    tally = table(results, wins_count=wins_count)[A].tally

    assert (tally.won, tally.lost) == record
    assert (tally.games, tally.average) == (3, 9)


def test_a_finished_game_counts_before_its_match_is_over():
    tally = table(season(played(1, (A, B), (11, 3))._replace(winners=())))[A].tally

    assert (tally.points_for, tally.played) == (11, 0)


def test_partners_of_the_round_each_get_their_sides_points():
    results = season(played(1, ((A, B), (C, D)), (9, 4)), played(2, ((A, C), (B, D)), (3, 8)))

    rows = table(results, measure=Measure.TOTAL_POINTS)

    assert [(entry, row.score) for entry, row in rows.items()] == [
        (B, 17),
        (A, 12),
        (D, 12),
        (C, 7),
    ]


def test_at_a_three_handed_table_points_against_are_the_mean_of_the_others():
    rows = table(season(played(1, (A, B, C), (11, 6, 3))))

    assert [row.tally.difference for row in rows.values()] == [6.5, -1, -5.5]
    assert [row.tally.lost for row in rows.values()] == [0, 1, 1]


def test_each_division_has_its_own_places():
    entrants = [
        Entrant(A, "West"),
        Entrant(B, "West"),
        Entrant(C, "East"),
        Entrant(D, "East"),
    ]
    results = season(played(1, (A, B), (11, 0)), played(1, (C, D), (9, 11)), entrants=entrants)

    assert ranks(table(results)) == [(D, 1), (C, 2), (A, 1), (B, 2)]


def test_an_adjustment_moves_the_first_measure_and_keeps_its_reason():
    fine = Adjustment(B, -2, "Late twice", round=3, night=night(3))
    results = replace(THREE_NIGHTS, adjustments=(fine,))

    rows = table(results)

    assert ranks(rows) == [(A, 1), (B, 2)]
    assert (rows[B].score, rows[B].tally.won, rows[B].adjustments) == (0, 2, (fine,))
    assert table(as_of_round(results, 2))[B].score == 1


def test_a_season_can_be_nothing_but_night_totals():
    totals = [(A, 1, 40), (B, 1, 50), (A, 2, 61), (B, 2, 30)]
    results = Results(
        entrants=(Entrant(A), Entrant(B)),
        night_totals=tuple(NightTotal(entry, night(n), points) for entry, n, points in totals),
    )

    row = table(results, measure=Measure.TOTAL_POINTS)[A]

    assert (row.rank, row.score, row.movement) == (1, 101, 1)
    assert (row.tally.played, row.tally.games, row.tally.average) == (2, 0, 50.5)


def test_movement_is_since_the_round_before():
    assert {entry: row.movement for entry, row in table(THREE_NIGHTS).items()} == {B: 1, A: -1}
    assert [row.movement for row in table(as_of_round(THREE_NIGHTS, 1)).values()] == [0, 0]


def test_worst_nights_are_dropped_from_every_column():
    row = table(THREE_NIGHTS, measure=Measure.TOTAL_POINTS, drop_worst=1)[A]

    assert (row.score, row.dropped_nights, row.tally.played) == (27, (night(2),), 2)


def test_a_missed_night_is_the_one_dropped_except_in_an_average():
    results = season(*THREE_NIGHTS.matches, played(4, (B, C), (5, 5)))

    assert table(results, measure="total_points", drop_worst=1)[A].dropped_nights == (night(4),)
    assert table(results, measure="average", drop_worst=1)[A].dropped_nights == (night(2),)


def test_the_best_night_is_never_dropped():
    assert table(THREE_NIGHTS, measure=Measure.TOTAL_POINTS, drop_worst=5)[A].score == 20


def test_too_few_games_for_an_average_are_listed_last():
    results = season(*THREE_NIGHTS.matches, played(3, (C, B), (30, -40)), entrants=[Entrant(D)])

    rows = table(results, measure=Measure.AVERAGE, minimum_games=2)

    assert [(e, row.qualified) for e, row in rows.items()] == [
        (A, True),
        (B, True),
        (C, False),
        (D, False),
    ]


@pytest.mark.parametrize(("start", "points"), [(None, [22, 7]), (night(2), [20, 9])])
def test_halves_split_at_the_middle_night_or_a_chosen_one(start, points):
    settings = RankingSettings(halves=True, second_half_starts=start)

    halves = [table(half(THREE_NIGHTS, settings, number)) for number in (1, 2)]

    assert [rows[A].tally.points_for for rows in halves] == points


def test_each_night_has_its_best_game():
    results = season(*THREE_NIGHTS.matches, played(3, (C, D), (12, 1)), played(4, (A, B)))

    nights = by_night(results, RankingSettings())

    assert [(n.best_game, n.best_game_by) for n in nights] == [(20, [A]), (9, [B]), (12, [B, C])]


matches = st.builds(
    lambda number, sides, score: played(number, sides[:2], score),
    st.integers(1, 4),
    st.permutations(range(1, 7)),
    st.tuples(st.integers(0, 2), st.integers(0, 2)),
)
rankings = st.builds(
    RankingSettings,
    measure=st.sampled_from(Measure),
    tie_breaks=st.lists(st.sampled_from(TieBreak), unique=True).map(tuple),
    drop_worst=st.integers(0, 1),
)


@given(st.lists(matches, max_size=12), rankings, st.randoms())
def test_the_order_of_input_never_matters(matches, settings, random):
    results = season(*matches)
    shuffled = replace(
        results,
        entrants=tuple(random.sample(results.entrants, len(results.entrants))),
        matches=tuple(random.sample(matches, len(matches))),
    )

    def rows(these):
        """Form follows the input where an entry has two matches in one round."""
        return [replace(row, form="") for row in standings(these, settings)]

    assert rows(shuffled) == rows(results)


@given(st.lists(matches, max_size=12), rankings)
def test_a_rank_is_one_more_than_the_rows_ahead_and_every_tie_is_explained(matches, settings):
    rows = standings(season(*matches), settings)

    for row in rows:
        assert row.rank == 1 + sum(other.rank < row.rank for other in rows)
        assert bool(row.tie) == (sum(other.score == row.score for other in rows) > 1)
        assert row.shares_place == (sum(other.rank == row.rank for other in rows) > 1)
