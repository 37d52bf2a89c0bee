from datetime import timedelta

import pytest

from leagues import tasks
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.stages import adjust_points, set_night_total, set_ranking
from leagues.core.rosters import read_rosters
from leagues.matches.services.results import enter_score, forfeit, postpone_match
from leagues.matches.services.rounds import add_matches
from leagues.models import Stage, StandingsSnapshot
from leagues.ranking.settings import Award, RankingSettings
from leagues.standings.queries import (
    competitions_behind,
    load_record,
    standings_for,
    store_snapshot,
    table_stage,
)
from tests.cast import DESK, FIRST_NIGHT, PAIRS, entry, meeting, scheduled, start
from tests.leagues.scores import beat, play_round

ANN, BEA, EVE, GUS = PAIRS


def rows(competition):
    table = standings_for(table_stage(competition))
    return {table.names[row.entry]: row for row in table.rows}


def test_a_result_counts_at_once_with_no_snapshot(league):
    beat(league, GUS, ANN, (11, 4))

    table = rows(league)

    assert [(name, row.score) for name, row in table.items()][::3] == [(GUS, 1), (ANN, 0)]
    assert (table[ANN].tally.points_for, table[ANN].tally.points_against) == (4, 11)
    assert not StandingsSnapshot.objects.exists()


def test_a_change_queues_a_snapshot_that_readers_then_use(
    league, django_capture_on_commit_callbacks, django_assert_num_queries
):
    with django_capture_on_commit_callbacks(execute=True):
        beat(league, GUS, ANN)
    stage = league.stages.get()

    with django_assert_num_queries(1):
        table = standings_for(stage)

    assert table.names[table.rows[0].entry] == GUS


def test_a_snapshot_that_is_behind_is_never_shown(league):
    tasks.refresh_standings(league.pk)
    beat(league, GUS, ANN)

    assert rows(league)[GUS].score == 1


def test_a_snapshot_of_another_shape_is_passed_over(league):
    beat(league, GUS, ANN)
    tasks.refresh_standings(league.pk)
    StandingsSnapshot.objects.update(data={"rows": "from another release"})

    assert rows(league)[GUS].score == 1


def test_a_slow_task_never_overwrites_a_newer_snapshot(league):
    stage = league.stages.get()
    league.refresh_from_db()
    slow = (league.version, standings_for(stage))
    beat(league, GUS, ANN)
    tasks.refresh_standings(league.pk)

    store_snapshot(stage, *slow)

    assert competitions_behind() == []
    assert rows(league)[GUS].score == 1


def test_the_sweep_finds_whatever_is_behind(league, django_capture_on_commit_callbacks):
    behind, missing = scheduled(start(league.club, name="Spring")), start(league.club, name="Fall")
    tasks.refresh_standings(league.pk)
    tasks.refresh_standings(behind.pk)
    beat(behind, GUS, ANN)
    assert competitions_behind() == [behind.pk, missing.pk]

    with django_capture_on_commit_callbacks(execute=True):
        tasks.sweep()

    assert competitions_behind() == []


def test_a_task_for_a_deleted_competition_stores_nothing(db):
    tasks.refresh_standings(404)

    assert not StandingsSnapshot.objects.exists()


def test_byes_forfeits_adjustments_and_totals_reach_the_table(club):
    league = scheduled(start(club, names=PAIRS[:3]))
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(bye=Award(score="fixed", points=5)), by=DESK)
    resting = stage.matches.get(round__number=1, sides__state="bye").sides.first().entries.get()
    assert rows(league)[resting.name].tally.points_for == 0

    play_round(stage, 1)
    assert rows(league)[resting.name].tally.points_for == 5

    match = stage.matches.get(round__number=2, status="ready")
    forfeit(match, [match.sides.exclude(entries=resting).get().position], by=DESK)
    adjust_points(stage, resting, 2, "Brought the cake", by=DESK)
    set_night_total(stage, resting, FIRST_NIGHT, 30, by=DESK)
    row = rows(league)[resting.name]
    assert (row.score, row.tally.won, row.tally.points_for) == (3, 1, 30)


def test_a_late_entry_is_paid_for_the_rounds_it_missed(league):
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(before_joining=Award(score="fixed", points=4)), by=DESK)
    play_round(stage, 1)
    play_round(stage, 2)

    add_entries(league, read_rosters("Ivy & Jon"), by=DESK)

    assert rows(league)["Ivy & Jon"].tally.points_for == 8


@pytest.mark.parametrize(("void", "wins"), [(False, 1), (True, 0)])
def test_a_withdrawal_keeps_or_voids_its_results(league, void, wins):
    beat(league, GUS, ANN)

    withdraw(entry(league, ANN), void_results=void, by=DESK)

    assert rows(league)[GUS].tally.won == wins
    assert rows(league)[ANN].withdrawn


def test_a_postponed_match_counts_for_the_night_it_is_played(league):
    match = league.stages.get().matches.first()
    postpone_match(match, FIRST_NIGHT + timedelta(days=3), by=DESK)
    enter_score(match, (11, 3), by=DESK)

    assert load_record(match.stage).results.begun_nights() == [FIRST_NIGHT + timedelta(days=3)]


def test_called_partners_are_added_up_by_side(club):
    league = scheduled(start(club, "points-league", preset="call-partner"))
    match = meeting(league, ANN, BEA)

    enter_score(match, (40, 30, 25, 20), by=DESK)

    first, second = (side.name for side in match.sides.all())
    assert [rows(league)[name].score for name in (first, second)] == [65, 50]


@pytest.fixture
def playoffs(league):
    """A finished season in which Ann's pair is second to Bea's only on head-to-head."""
    for winner, loser in [(BEA, ANN), (ANN, EVE), (ANN, GUS), (BEA, EVE), (GUS, BEA), (EVE, GUS)]:
        beat(league, winner, loser, (11, 0 if winner == ANN else 9))
    season = league.stages.get()
    league.stages.update(status=Stage.Status.FINISHED)
    stage = league.stages.create(
        number=2, name="Playoffs", format=Stage.Format.ROUND_ROBIN, rules=season.rules
    )
    finalists = [entry(league, name) for name in (ANN, BEA)]
    for finalist in finalists:
        stage.places.create(entry=finalist)
    match = stage.matches.model(night=league.nights.last())
    add_matches(stage, [(match, tuple((finalist.pk,) for finalist in finalists))])
    return season, match


def test_a_meeting_in_the_playoffs_is_not_in_the_seasons_head_to_head(playoffs):
    season, final = playoffs

    enter_score(final, (11, 0), by=DESK)

    table = standings_for(season)
    assert [table.names[row.entry] for row in table.rows[:2]] == [BEA, ANN]
    assert f"{BEA} beat {ANN} on Jan 20." in table.explain(table.rows[0])


def test_dropping_out_of_the_playoffs_leaves_the_finished_table_alone(league, playoffs):
    season, _ = playoffs
    before = standings_for(season)

    withdraw(entry(league, BEA), void_results=True, by=DESK)

    assert standings_for(season) == before
