"""A match or a round goes to another date: what stays behind, and what is asked first."""

from datetime import timedelta

import pytest

from leagues.competitions.services.nights import call_off
from leagues.competitions.services.schedule import move_round
from leagues.competitions.services.stages import set_ranking
from leagues.core.tonight import unplayed_nights
from leagues.fees.queries import accounts_of, treasurers_sheet
from leagues.fees.services import set_fees
from leagues.matches.services.lineups import send_substitute, take_back_substitute
from leagues.matches.services.results import enter_score, postpone_match
from leagues.models import Seat
from leagues.ranking.prizes import Stake
from leagues.ranking.settings import Award, RankingSettings, TieBreak
from leagues.ratings.recap import recap_of
from leagues.standings.queries import night_standings, standings_for
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.scores import play_round
from tests.reading import words
from tests.tabs import Tab

THURSDAY = FIRST_NIGHT + timedelta(days=2)


def week(number):
    return FIRST_NIGHT + timedelta(weeks=number)


@pytest.fixture
def stage(club, set_day):
    """Five pairs play three games a match. One match stopped after a game, and the other ended."""
    set_day(FIRST_NIGHT)
    league = start(club, names=pairs(5), games=3, decided_by="points")
    stage = scheduled(league, skip=(week(2),)).stages.get()
    stopped, ended = stage.matches.filter(round__number=1, status="ready")
    enter_score(stopped, (14, -30), by=DESK)
    for _ in range(3):
        enter_score(ended, (11, 7), by=DESK)
    set_day(FIRST_NIGHT + timedelta(days=1))
    return stage


def finish(match):
    for _ in range(2):
        enter_score(match, (11, 7), by=DESK)


@pytest.mark.parametrize("measure", ["wins", "total_points"])
def test_a_match_postponed_in_mid_play_leaves_its_finished_games(stage, set_day, measure):
    set_ranking(stage, RankingSettings(measure=measure, bye=Award(score="average")), by=DESK)
    league, match = stage.competition, stage.matches.get(status="playing")
    stakes = {0: Stake(share=5000)}
    purse = set_fees(league, symbol="$", entry_fee=0, night_fee=200, stakes=stakes, by=DESK)

    def first_night():
        honours = recap_of(league.nights.get(date=FIRST_NIGHT)).highlights[:2]
        return night_standings(stage, FIRST_NIGHT).rows, honours, treasurers_sheet(purse).payouts

    before = first_night()
    postpone_match(match, THURSDAY, by=DESK)
    assert (first_night(), night_standings(stage, THURSDAY).rows) == (before, ())
    set_day(THURSDAY)
    finish(match)

    assert first_night() == before
    winner = night_standings(stage, THURSDAY).rows[0]
    assert (winner.tally.won, winner.tally.points_for) == (1, 22)
    [season] = (row.tally for row in standings_for(stage).rows if row.entry == winner.entry)
    assert (season.played, season.games, season.points_for) == (1, 3, 36)
    assert sorted(account.owes for account in accounts_of(purse)) == [0, 200, 200, 400, 400]
    assert recap_of(league.nights.get(date=THURSDAY)).results


def test_a_match_over_two_nights_is_one_meeting_for_opponents_strength(stage):
    ranking = RankingSettings(tie_breaks=(TieBreak.BUCHHOLZ,))
    set_ranking(stage, ranking, by=DESK)
    match = stage.matches.get(status="playing")
    postpone_match(match, THURSDAY, by=DESK)

    finish(match)

    assert [row.rank for row in standings_for(stage).rows] == [1, 1, 3, 3, 5]


def test_the_night_that_it_waits_for_can_be_called_off(stage):
    match = stage.matches.get(status="playing")
    postpone_match(match, week(1), by=DESK)

    call_off(match.night, by=DESK)

    match.refresh_from_db()
    assert (match.night.date, match.games.get().date) == (week(3), FIRST_NIGHT)


def test_the_night_that_it_began_on_cannot_be_called_off(club, set_day):
    set_day(FIRST_NIGHT)
    league = scheduled(start(club, names=pairs(2), games=3))
    match = league.stages.get().matches.get()
    enter_score(match, (11, 7), by=DESK)

    postpone_match(match, THURSDAY, by=DESK)

    assert [night.date for night in unplayed_nights(league)] == [THURSDAY]


def test_a_substitute_belongs_to_the_games_of_their_own_night(stage):
    match = stage.matches.get(status="playing")
    first, absent = match.night, match.sides.first().entries.get().players[0]
    mistake = send_substitute(first, absent, "Ida", whole_night=True, by=DESK).player
    postpone_match(match, THURSDAY, by=DESK)

    take_back_substitute(first, absent, mistake, by=DESK)
    send_substitute(match.night, absent, "Jon", whole_night=True, by=DESK)

    assert not Seat.objects.exclude(substitute_for=None).exists()


@pytest.mark.parametrize(
    ("day", "said"),
    [
        ("2025-01-15", "Jan 15, 2025 has passed."),
        (week(2), "Jan 20, 2026 is a date that the season skips."),
    ],
)
@pytest.mark.parametrize("route", ["postpone", "move-round"])
def test_an_unlikely_date_is_asked_about(desk, stage, route, day, said):
    match = stage.matches.filter(round__number=2).first()
    address = stage.competition.url(route, 1, match.number if route == "postpone" else 2)

    asked = Tab(desk, address).send("day", day=day)

    assert said in words(asked.response)
    assert stage.matches.get(pk=match.pk).night.date == week(1)
    asked.agreed()
    assert str(stage.matches.get(pk=match.pk).night.date) == str(day)
    assert said in map(str, stage.competition.changes.all())


def test_moving_results_or_doubling_a_night_is_asked_about(desk, stage, api_as, owner):
    league, ended = stage.competition, stage.matches.filter(games__number=3).get()

    def said(route, number, day):
        return words(Tab(desk, league.url(route, 1, number)).send("day", day=day).response)

    assert "3 finished games move to Jan 8" in said("postpone", ended.number, THURSDAY)
    assert "4 finished games move to Jan 8" in said("move-round", 1, THURSDAY)
    assert "Jan 27, 2026 already has Round 3, which stays" in said("move-round", 2, week(3))
    stopped = stage.matches.get(status="playing")
    assert "The schedule shows the new date" in said("postpone", stopped.number, THURSDAY)
    address = "/api/v1/clubs/elks/competitions/winter/stages/1/rounds/2/?agreed="
    assert api_as(owner).patch(address, {"date": week(2)}, format="json").status_code == 409


def test_a_round_that_is_moved_takes_all_its_games(desk, stage):
    play_round(stage, 2)

    Tab(desk, stage.competition.url("move-round", 1, 1)).send("day", day=THURSDAY).agreed()

    assert {link.date for link in stage.competition.games.all()} == {THURSDAY, week(1)}


def test_a_postponed_match_takes_a_table_that_is_free_on_its_night(club, set_day):
    set_day(FIRST_NIGHT)
    stage = scheduled(start(club, names=pairs(6))).stages.get()
    first, second, third = stage.matches.filter(round__number=1)

    def tables_on(day):
        return sorted(stage.matches.filter(night__date=day).values_list("table__number", flat=True))

    postpone_match(first, week(1), by=DESK)
    postpone_match(second, week(1), by=DESK)
    assert tables_on(week(1)) == [1, 2, 3, 4, 5]

    postpone_match(third, THURSDAY, by=DESK)
    assert tables_on(THURSDAY) == [3]
    move_round(stage.rounds.last(), THURSDAY, by=DESK)
    assert tables_on(THURSDAY) == [1, 2, 3, 4]

    postpone_match(first, FIRST_NIGHT, by=DESK)
    postpone_match(third, FIRST_NIGHT, by=DESK)
    assert len(set(tables_on(FIRST_NIGHT))) == 2
