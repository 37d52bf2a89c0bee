import json
from datetime import timedelta

import pytest
from django.utils import timezone

from leagues.backups.services.deleting import delete_competition
from leagues.clubs.services.clubs import create_club
from leagues.clubs.services.players import merge_players
from leagues.core import background, writes
from leagues.core.spreadsheets import to_json
from leagues.core.writes import results_version
from leagues.files.exports.people import ratings_sheet
from leagues.knockouts.queries import by_rating
from leagues.matches.services.lineups import send_substitute
from leagues.matches.services.results import enter_score, forfeit, reset_match
from leagues.models import NightRatings, RatingsSnapshot
from leagues.ranking.ratings import solver
from leagues.ratings import services as service
from leagues.ratings.queries import ClubRatings, rated_games
from leagues.ratings.services import catch_up, clubs_behind, refresh_ratings
from leagues.tasks import recompute_ratings, sweep
from scoring.engine import resolve_rules
from tests.cast import DESK, PAIRS, meeting, scheduled, start
from tests.leagues.ratings.past_games import add_sheets
from tests.leagues.ratings.statistics.small_season import FIRST, MOON_WINS, SEASON, Sheet, hand
from tests.leagues.scores import beat, play_round
from tests.services.processes import wait_until

ANN_CAL, BEA_DOV, EVE_FAY, GUS_HAL = PAIRS


def current(club):
    refresh_ratings(club)
    return ClubRatings(club)


def ladder(club):
    return {rung.name: rung.rating for rung in current(club).player_ladder()}


def nights(club):
    refresh_ratings(club)
    return [bytes(night.players) for night in club.night_ratings.all()]


@pytest.fixture
def solves(monkeypatch):
    """The number of games in each recompute."""
    seen, rate = [], solver.rate

    def watched(games, **settings):
        seen.append(len(games))
        return rate(games, **settings)

    monkeypatch.setattr(solver, "rate", watched)
    return seen


def test_a_result_rates_those_who_played_and_partners_share_a_rank(club, league):
    beat(league, ANN_CAL, BEA_DOV, (11, 3))

    ratings = current(club)

    assert [
        (r.rank, r.name, r.rating.value, r.sole_partner.name) for r in ratings.player_ladder()
    ] == [
        (1, "Ann", 1508, "Cal"),
        (1, "Cal", 1508, "Ann"),
        (3, "Bea", 1492, "Dov"),
        (3, "Dov", 1492, "Bea"),
    ]
    pairs = [(r.rank, r.name, r.rating.value) for r in ratings.pair_ladder()]
    assert pairs == [(1, ANN_CAL, 1515), (2, BEA_DOV, 1485)]


def test_a_forfeit_changes_nothing(club, league):
    beat(league, ANN_CAL, BEA_DOV)
    before = nights(club)

    forfeit(meeting(league, ANN_CAL, EVE_FAY), [0], by=DESK)
    RatingsSnapshot.objects.all().delete()

    assert nights(club) == before
    assert "Eve" not in ladder(club)


@pytest.mark.parametrize("undo", [reset_match, lambda match, by: forfeit(match, [0], by=by)])
def test_a_result_that_is_set_aside_takes_its_ratings_with_it(club, league, undo):
    match = beat(league, ANN_CAL, BEA_DOV)
    assert len(ladder(club)) == 4

    undo(match, by=DESK)

    assert (ladder(club), nights(club)) == ({}, [])


def test_a_correction_leaves_earlier_nights_unchanged(club, league):
    stage = league.stages.get()
    for number in (1, 2, 3):
        play_round(stage, number)
    before = nights(club)

    match = stage.matches.filter(round__number=2).first()
    enter_score(match, (2, 11), link=match.games.get(), by=DESK)

    assert [new == old for new, old in zip(nights(club), before, strict=True)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("afterwards", [False, True])
def test_a_substitute_gets_the_credit(club, league, afterwards):
    match = meeting(league, ANN_CAL, BEA_DOV)
    if afterwards:
        beat(league, ANN_CAL, BEA_DOV)
        assert "Ann" in ladder(club)

    send_substitute(match.night, club.players.get(name="Ann"), "Zoe", whole_night=True, by=DESK)
    if not afterwards:
        beat(league, ANN_CAL, BEA_DOV)

    assert "Ann" not in ladder(club)
    assert ladder(club)["Zoe"].value > 1500


def test_cutthroat_games_and_mixed_rule_sets_count(club):
    add_sheets(club, SEASON)

    games = sorted(rated_games(club))

    assert sorted(round(game.scale.margin, 1) for game in games) == [7.8, 7.8, 7.8, 7.8, 8.0]
    assert {name: rating.games for name, rating in ladder(club).items()} == {
        "Ann": 5,
        "Bea": 5,
        "Cal": 4,
        "Dov": 4,
        "Eve": 1,
    }


@pytest.mark.parametrize(
    ("rules", "line", "outright"),
    [
        (MOON_WINS, hand("Ann", "moon", "S", 0, 0, 0, 0), (0,)),
        (MOON_WINS, hand("Ann", "moon", "S", 0, 0, 0, 1), (1,)),
        (resolve_rules("four-point", {"lose_at": -4}), hand("Ann", 4, "S", 0, 0, 0, 1), ()),
    ],
)
def test_a_moon_that_ends_the_game_is_outright_and_sinking_too_low_is_not(
    club, rules, line, outright
):
    add_sheets(club, [Sheet(FIRST, rules, [["Ann"], ["Bea"]], (line,))])

    assert [game.outright for game in rated_games(club)] == [outright]


def test_a_side_that_loses_on_sets_while_ahead_is_rated_as_level(club):
    rules = resolve_rules("four-point", {"lose_on_sets": 1})
    lines = (hand("Ann", 2, "S", 0, 0, 0, 0), hand("Ann", 2, "S", 0, 1, None, None))
    add_sheets(club, [Sheet(FIRST, rules, [["Ann"], ["Bea"]], lines)])

    assert [(game.scores, game.outright) for game in rated_games(club)] == [((1, 1), ())]


def test_another_clubs_games_are_not_in_the_pool(club, owner):
    add_sheets(create_club("Moose", owner=owner), SEASON)

    assert ladder(club) == {}


def test_merging_two_players_merges_their_games(club, league):
    beat(league, ANN_CAL, BEA_DOV)
    add_sheets(club, [SEASON[1]._replace(sides=[["Annie", "Cal"], ["Bea", "Dov"]])])
    assert ladder(club)["Ann"].games == 1

    merge_players(club.players.get(name="Annie"), into=club.players.get(name="Ann"), by=DESK)

    assert ladder(club)["Ann"].games == 2


def test_the_tasks_of_a_burst_of_results_make_one_recompute(
    club, league, solves, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        for number in (1, 2, 3):
            play_round(league.stages.get(), number)

    assert solves == [6]
    assert clubs_behind() == []


def test_a_server_holds_the_recompute_until_the_burst_is_over(
    transactional_db, club, league, solves, monkeypatch
):
    thread = background.JobThread()
    monkeypatch.setattr(background, "_thread", thread)
    monkeypatch.setattr(writes, "BURST_SECONDS", 3600)
    thread.start()
    try:
        for number in (1, 2, 3):
            play_round(league.stages.get(), number)
        assert (solves, clubs_behind()) == ([], [club.pk])

        background.queue_after_commit(recompute_ratings.name, club.pk)  # The wait is over.
        wait_until(lambda: not clubs_behind(), "the recompute")
    finally:
        thread.stop()

    assert solves == [6]


def test_the_sweep_rates_games_that_no_service_saw(club, django_capture_on_commit_callbacks):
    add_sheets(club, SEASON)
    assert ClubRatings(club).lagging

    with django_capture_on_commit_callbacks(execute=True):
        sweep()

    ratings = ClubRatings(club)
    assert (ratings.lagging, len(ratings.player_ladder()), clubs_behind()) == (False, 5, [])


def test_a_slow_recompute_never_overwrites_a_newer_one(club, league, monkeypatch):
    beat(league, ANN_CAL, BEA_DOV)
    solve = service._solve

    def overtaken(slow_club):
        history = solve(slow_club)
        monkeypatch.undo()
        beat(league, EVE_FAY, GUS_HAL)
        refresh_ratings(club)
        return history

    monkeypatch.setattr(service, "_solve", overtaken)
    catch_up(club.pk)

    stored = ClubRatings(club)
    assert (stored.snapshot.version, len(stored.latest.players)) == (results_version(club.pk), 8)
    assert NightRatings.objects.last().players == stored.snapshot.players


@pytest.mark.parametrize(("seconds", "recomputes"), [(10, []), (-1, [1])])
def test_a_worker_leaves_a_busy_club_alone_until_the_others_turn_runs_out(
    club, league, solves, seconds, recomputes
):
    beat(league, ANN_CAL, BEA_DOV)
    RatingsSnapshot.objects.create(
        club=club, busy_until=timezone.now() + timedelta(seconds=seconds)
    )

    catch_up(club.pk)

    assert solves == recomputes


def test_a_task_for_a_deleted_club_does_nothing(db):
    catch_up(404)

    assert not RatingsSnapshot.objects.exists()


def test_seeding_is_by_ratings_that_are_up_to_date_and_newcomers_are_average(club, league):
    beat(league, GUS_HAL, BEA_DOV)
    cup = scheduled(start(club, names=[BEA_DOV, "Yan & Zoe", ANN_CAL, GUS_HAL], name="Cup"))

    seeds = [entry.name for entry in by_rating(list(cup.entries.all()))]

    assert seeds == [GUS_HAL, "Yan & Zoe", ANN_CAL, BEA_DOV]


def test_the_export_is_up_to_date_and_leaves_out_the_retired(club, league):
    beat(league, ANN_CAL, BEA_DOV, (11, 3))
    club.players.exclude(name="Ann").update(retired=True)

    (row,) = json.loads(to_json(ratings_sheet(club)))

    assert row == {
        "rank": 1,
        "name": "Ann",
        "rating": 1508,
        "low": 1377,
        "high": 1639,
        "games": 1,
        "provisional": True,
    }


def test_deleting_a_competition_with_many_results_leaves_the_ratings_behind(club, league):
    for match in league.stages.get().matches.all()[:3]:
        enter_score(match, (11, 7), by=DESK)
    before = results_version(club.pk)

    delete_competition(league, by=DESK)

    assert results_version(club.pk) > before
