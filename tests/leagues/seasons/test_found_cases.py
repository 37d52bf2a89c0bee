"""Cases in which the product broke one of the state machine's checks, each in a plain form."""

from datetime import timedelta

import pytest

from leagues.competitions.services.entries import add_entries, rejoin, withdraw
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.stages import set_match_length
from leagues.core.rosters import Roster
from leagues.formats.deciding import Decide
from leagues.matches.services.lineups import cancel_substitute, send_substitute
from leagues.matches.services.results import enter_score, open_games
from leagues.nights.services.draws import begin_round
from leagues.nights.services.leaving import leave_table
from leagues.standings.queries import night_standings, standings_for
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.nights.scenes import draw_round, gather
from tests.leagues.scores import play_round

WEEK = timedelta(weeks=1)


@pytest.fixture
def season(club, set_day):
    set_day(FIRST_NIGHT)
    return lambda count: scheduled(start(club, names=pairs(count))).stages.get()


def test_a_walkover_that_is_given_back_is_played_at_the_new_length(season):
    stage = season(4)
    play_round(stage, 1)
    pair = stage.competition.entries.first()
    withdraw(pair, by=DESK)

    set_match_length(stage, games=3, decided_by=Decide.BEST_OF, by=DESK)
    rejoin(pair, by=DESK)

    assert [match.games_wanted for match in stage.matches.all()] == [1, 1, 3, 3, 3, 3]


def test_opening_a_round_does_not_score_last_weeks_unplayed_one(season, set_day):
    stage = season(4)
    first, second, _ = stage.rounds.all()
    enter_score(stage.matches.last(), (11, 7), by=DESK)
    withdraw(stage.competition.entries.first(), by=DESK)
    begin_round(first, by=DESK)
    set_day(FIRST_NIGHT + WEEK)

    begin_round(second, by=DESK)

    assert night_standings(stage, FIRST_NIGHT).rows == ()
    call_off(first.night, "Snow", by=DESK)


def test_withdrawing_by_mistake_leaves_an_earlier_walkover_alone(season, set_day):
    stage = season(4)
    pair = stage.competition.entries.first()
    withdraw(pair, by=DESK)
    enter_score(stage.matches.filter(status="ready").last(), (11, 7), by=DESK)
    set_day(FIRST_NIGHT + timedelta(days=1))
    rejoin(pair, by=DESK)
    missed = pair.sides.filter(state="withdrawn", match__round__number=1)
    assert missed.count() == 1

    withdraw(pair, by=DESK)
    rejoin(pair, by=DESK)

    assert missed.count() == 1


def test_a_last_round_that_broke_up_counts_when_its_night_ends(club, set_day):
    set_day(FIRST_NIGHT)
    stage = gather(club, 5)
    enter_score(draw_round(stage).matches.first(), (11, 7), by=DESK)
    match = draw_round(stage).matches.first()
    leave_table(match, match.sides.first().entries.first().number, by=DESK)
    set_day(FIRST_NIGHT + WEEK)
    before = night_standings(stage, FIRST_NIGHT).rows

    draw_round(stage)

    assert night_standings(stage, FIRST_NIGHT).rows == before


def test_a_table_keeps_its_game_when_both_partners_results_are_void(club):
    stage = gather(club, 4)
    match = draw_round(stage).matches.get()
    enter_score(match, (11, 7), by=DESK)

    for entry in match.sides.last().entries.all():
        withdraw(entry, void_results=True, by=DESK)

    assert [row.tally.points_for for row in standings_for(stage).rows] == [11, 11, 0, 0]


def test_a_substitute_whose_own_pair_is_drawn_later_is_not_seated_at_two_tables(season):
    stage = season(3)
    match, bye = stage.rounds.first().matches.all()
    absent, free = (each.sides.first().entries.get().players[0] for each in (match, bye))
    substitution = send_substitute(match.night, absent, free.name, by=DESK)
    enter_score(stage.matches.filter(status="ready").last(), (11, 7), by=DESK)
    open_games(match)
    [late] = add_entries(stage.competition, [Roster(("Ivy", "Jon"))], by=DESK)
    own = stage.matches.get(round=match.round, sides__entries=late)

    with pytest.raises(Refusal, match=f"{free} already has a seat in Match 1"):
        open_games(own)

    cancel_substitute(substitution, by=DESK)
    assert open_games(own)
