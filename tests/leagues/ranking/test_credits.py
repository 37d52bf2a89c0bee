from dataclasses import replace

import pytest

from leagues.ranking.nights import by_night
from leagues.ranking.results import Entrant, NightTotal, Round, Side
from leagues.ranking.settings import Award, RankingSettings
from tests.leagues.ranking.seasons import A, B, C, D, night, played, season, table, unplayed

# Ann averages 8 in rounds 2 and 3, as do those who play round 1. She misses one other round in
# each of the ways below.
PLAYED = (
    played(1, (C, D), (11, 5)),
    played(2, (A, B), (11, 4)),
    played(3, (A, C), (5, 11)),
)
ANN, BEA = Side((A,)), Side((B,))
MISSED = {
    "bye": season(*PLAYED, unplayed(1, ANN)),
    "sit_out": season(*PLAYED, unplayed(1, ANN, sit_out=True)),
    "forfeit_win": season(*PLAYED, unplayed(1, ANN, BEA._replace(forfeited=True))),
    "forfeit_loss": season(*PLAYED, unplayed(1, ANN._replace(forfeited=True), BEA)),
    "before_joining": season(*PLAYED, entrants=[Entrant(A, first_round=2)]),
    "after_withdrawing": season(
        *PLAYED[1:], played(4, (C, D), (11, 5)), entrants=[Entrant(A, last_round=3)]
    ),
}


@pytest.mark.parametrize("absence", MISSED)
@pytest.mark.parametrize(
    ("award", "points", "won"),
    [
        (Award(), 16, 1),
        (Award(score="fixed", points=7, result="win"), 23, 2),
        (Award(score="average"), 24, 1),
    ],
)
def test_what_a_missed_match_scores_is_a_setting(absence, award, points, won):
    tally = table(MISSED[absence], **{absence: award})[A].tally

    assert (tally.points_for, tally.won) == (points, won)
    assert (tally.games, tally.average, tally.best_game) == (2, 8, 11)


def test_a_forfeit_is_a_win_and_a_loss_with_the_fixed_score_against_the_absent():
    results = season(unplayed(1, ANN, BEA._replace(forfeited=True)))

    rows = table(results, forfeit_win=Award(score="fixed", points=11, result="win"))

    assert [(r.tally.won, r.tally.lost, r.tally.difference) for r in rows.values()] == [
        (1, 0, 11),
        (0, 1, -11),
    ]


def test_when_both_sides_forfeit_both_lose():
    results = season(unplayed(1, ANN._replace(forfeited=True), BEA._replace(forfeited=True)))

    assert [(row.tally.won, row.tally.lost) for row in table(results).values()] == [(0, 1), (0, 1)]


def test_where_games_are_wins_a_forfeit_is_worth_a_whole_nights_games():
    results = season(
        played(1, (C, D), (11, 1), (11, 2), (3, 11)), unplayed(1, ANN, BEA._replace(forfeited=True))
    )

    assert table(results, wins_count="games")[A].tally.won == 3


def test_a_bye_counts_only_once_its_round_has_begun():
    results = season(unplayed(1, ANN), played(1, (B, C)))
    closed = replace(results, rounds=(Round(1, night(1), closed=True),))

    assert table(results, bye=Award(result="win"))[A].score == 0
    assert table(closed, bye=Award(result="win"))[A].score == 1


def test_a_withdrawal_that_keeps_its_results_forfeits_the_rest_as_their_rounds_come():
    gone = ANN._replace(withdrawn=True)
    later = (unplayed(4, gone, Side((D,))), played(4, (B, C), (11, 0)), unplayed(5, gone, BEA))

    rows = table(season(*PLAYED, *later, entrants=[Entrant(A, last_round=3)]))

    assert {entry: row.tally.won for entry, row in rows.items()} == {A: 1, B: 1, C: 2, D: 1}
    assert (rows[A].withdrawn, rows[A].qualified, rows[A].tally.played) == (True, True, 2)


def test_a_withdrawal_that_voids_its_results_leaves_its_opponents_byes():
    results = season(*PLAYED, played(3, (B, D), (1, 11)), entrants=[Entrant(A, voided=True)])

    rows = table(results, bye=Award(score="fixed", points=6))

    assert (rows[C].tally.won, rows[C].tally.points_for) == (1, 17)
    assert list(rows)[-1] == A
    assert (rows[A].qualified, rows[A].tally.played) == (False, 0)


def test_voiding_one_player_leaves_the_game_to_the_other_three():
    results = season(played(1, ((A, B), (C, D)), (9, 4)), entrants=[Entrant(A, voided=True)])

    points = {entry: row.tally.points_for for entry, row in table(results).items()}

    assert points == {A: 0, B: 9, C: 4, D: 4}


def test_a_nights_total_takes_the_place_of_what_its_absence_would_score():
    results = replace(MISSED["bye"], night_totals=(NightTotal(A, night(1), 30),))

    assert table(results, bye=Award(score="average"))[A].tally.points_for == 46


def test_a_bye_alone_cannot_win_the_night():
    settings = RankingSettings(measure="total_points", bye=Award(score="fixed", points=50))

    first, *_ = by_night(MISSED["bye"], settings)

    assert [row.entry for row in first.winners] == [C]
    assert (first.rows[-1].entry, first.rows[-1].score) == (A, 50)
