from uuid import uuid4

import pytest

from leagues.core.live import hands_version
from leagues.matches.services.matches import games_of
from leagues.matches.services.results import (
    confirm_result,
    enter_score,
    forfeit,
    open_games,
    reset_match,
)
from leagues.models import Match, MatchGame
from scoring.engine import Refusal
from scoring.services import record_line
from tests.cast import DESK, scheduled, start


def first_match(competition):
    return competition.stages.first().matches.first()


def result(match):
    return [(side.won, side.games_won, side.points) for side in match.sides.all()]


def play(game, line):
    game.refresh_from_db()
    record_line(game, line, line_id=uuid4(), after=game.last, by=DESK)


def test_a_typed_score_finishes_and_confirms_the_match(league):
    match = first_match(league)

    enter_score(match, [11, 7], by=DESK)

    assert (match.status, match.confirmation) == ("finished", "confirmed")
    assert result(match) == [(True, 1, 11), (False, 0, 7)]


def test_the_winner_may_have_the_lower_score(league):
    match = first_match(league)

    enter_score(match, [11, 12], winner=0, by=DESK)

    assert result(match) == [(True, 1, 11), (False, 0, 12)]


def test_a_refused_score_leaves_nothing_behind(league):
    with pytest.raises(Refusal, match="11"):
        enter_score(first_match(league), [9, 7], by=DESK)

    assert not MatchGame.objects.exists()


def test_a_correction_is_logged_with_both_scores(league):
    match = first_match(league)
    link = enter_score(match, [11, 7], by=DESK)

    enter_score(match, [-2, 11], link=link, by=DESK)

    change = league.changes.first()
    assert (change.before, change.after) == ("11–7", "−2 to 11")
    assert result(match) == [(False, 0, -2), (True, 1, 11)]


def test_a_hand_in_mid_game_leaves_the_standings_version_alone(league):
    [link] = open_games(first_match(league))
    hand = {"bidder": link.game.sides[0][0], "bid": 2, "taken": [4, 0]}
    play(link.game, hand)
    league.refresh_from_db()
    version, live = league.version, hands_version(league)

    play(link.game, hand)
    league.refresh_from_db()
    assert league.version == version
    assert hands_version(league) != live

    play(link.game, hand)
    league.refresh_from_db()
    assert league.version > version
    assert result(first_match(league)) == [(True, 1, 12), (False, 0, 0)]


def test_best_of_three_stops_at_two_wins(club):
    match = first_match(scheduled(start(club, games=3)))

    enter_score(match, [11, 7], by=DESK)
    assert match.status == Match.Status.PLAYING
    enter_score(match, [11, 3], by=DESK)

    assert result(match) == [(True, 2, 22), (False, 0, 10)]
    with pytest.raises(Refusal, match="already over"):
        enter_score(match, [11, 3], by=DESK)


def test_a_correction_that_ends_a_match_sooner_keeps_the_spare_game_uncounted(club):
    match = first_match(scheduled(start(club, games=3)))
    links = [enter_score(match, score, by=DESK) for score in ([11, 7], [4, 11], [2, 11])]

    enter_score(match, [11, 4], link=links[1], by=DESK)

    assert result(match) == [(True, 2, 22), (False, 0, 11)]
    assert [link.counted for link in games_of(match)] == [True, True, False]


def test_teams_of_four_play_on_two_tables(club):
    teams = ["Aces: A1 & A2 & A3 & A4", "Kings: K1 & K2 & K3 & K4"]
    match = first_match(scheduled(start(club, "points-league", teams, entry_kind="team")))

    one, two = open_games(match)
    enter_score(match, [20, 8], link=one, by=DESK)
    enter_score(match, [10, 18], link=two, by=DESK)

    assert sorted(two.game.sides) == [["A3", "A4"], ["K3", "K4"]]
    assert (one.table.number, two.table.number) == (1, 2)
    assert result(match) == [(True, 1, 30), (False, 1, 26)]


def test_with_called_partners_a_pair_scores_its_two_columns(club):
    match = first_match(scheduled(start(club, preset="call-partner")))

    link = enter_score(match, [43, 30, 20, 35], by=DESK)

    assert [len(side) for side in link.game.sides] == [1, 1, 1, 1]
    assert result(match) == [(True, 1, 63), (False, 0, 65)]


@pytest.mark.parametrize(("absent", "won"), [([0], [False, True]), ([0, 1], [False, False])])
def test_a_forfeit_sets_the_games_aside(league, absent, won):
    match = first_match(league)
    enter_score(match, [11, 7], by=DESK)

    forfeit(match, absent, by=DESK)

    assert match.finished
    assert [side.won for side in match.sides.all()] == won
    assert games_of(match) == []
    assert league.changes.first().before == "11–7"


def test_a_reset_match_is_played_with_a_new_game(league):
    match = first_match(league)
    old = enter_score(match, [11, 7], by=DESK)

    reset_match(match, by=DESK)

    assert (match.status, match.confirmation) == ("ready", "")
    assert open_games(match)[0].game != old.game


def test_only_a_finished_match_can_be_confirmed(league):
    with pytest.raises(Refusal, match="not over"):
        confirm_result(first_match(league), by=DESK)
