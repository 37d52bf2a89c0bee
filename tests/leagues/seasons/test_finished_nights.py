"""A night that is over keeps its figures and its untyped slips, and its walkovers count."""

from datetime import timedelta

import pytest

from leagues import tasks
from leagues.competitions.services.entries import rejoin, replace_entry, withdraw
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.stages import set_ranking
from leagues.core.rosters import Roster
from leagues.fees.queries import treasurers_sheet
from leagues.fees.services import set_fees
from leagues.knockouts.services import add_playoffs, start_bracket
from leagues.matches.services.results import enter_score, postpone_match
from leagues.ranking.nights import by_night
from leagues.ranking.prizes import Stake
from leagues.ranking.results import as_of_round, half
from leagues.ranking.settings import Award, RankingSettings
from leagues.standings.queries import compute_standings, load_record, night_standings, standings_for
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
from tests.leagues.scores import play_round
from tests.reading import words
from tests.tabs import Tab

API = "/api/v1/clubs/elks/competitions/winter/"
LATE = Roster(("Ivy", "Jon"))


def week(number, days=0):
    return FIRST_NIGHT + timedelta(weeks=number, days=days)


@pytest.fixture
def season(club, set_day):
    def begin(count, ranking=None, **plan):
        set_day(FIRST_NIGHT)
        stage = scheduled(start(club, names=pairs(count)), **plan).stages.get()
        if ranking:
            set_ranking(stage, RankingSettings(**ranking), by=DESK)
        return stage

    return begin


def play_night(stage, day, score=(11, 7)):
    for match in stage.matches.filter(night__date=day, status="ready"):
        enter_score(match, score, by=DESK)


def pair(stage, number):
    return stage.competition.entries.get(number=number)


def own(stage, number, round_):
    return stage.matches.get(sides__entries__number=number, round__number=round_)


def wins(stage):
    return sum(row.tally.won for row in standings_for(stage).rows)


@pytest.mark.parametrize("day", [week(0, days=2), week(1)])
def test_playing_a_postponed_match_moves_nothing_of_its_first_night(season, set_day, client, day):
    stage = season(5, {"measure": "total_points", "bye": Award(score="average")})
    league, late, stakes = stage.competition, stage.matches.first(), {0: Stake(share=5000)}
    purse = set_fees(league, symbol="$", entry_fee=0, night_fee=200, stakes=stakes, by=DESK)
    postpone_match(late, day, by=DESK)
    play_night(stage, week(0))
    set_day(day)

    def first_night():
        recap = client.get(league.url("recap", week(0))).context["recap"]
        record = load_record(stage)
        after = compute_standings(stage, record, as_of_round(record.results, 1))
        alone = night_standings(stage, week(0)).rows
        return alone, recap, after.rows, treasurers_sheet(purse).payouts

    before = first_night()
    enter_score(late, (11, -30), by=DESK)

    assert [row.tally.best_game for row in night_standings(stage, day).rows] == [11, -30]
    play_night(stage, day)
    *figures, prizes = first_night()
    assert (figures, prizes[: len(before[3])]) == (list(before[:3]), before[3])
    assert bool(prizes[1:]) == (day == week(1))  # A make-up date has no winner.


def test_a_make_up_date_is_no_night_to_drop_and_does_not_move_the_halves(season):
    stage = season(4, {"drop_worst": 1}, cycles=2)
    postpone_match(stage.matches.filter(round__number=3).first(), week(5, days=2), by=DESK)
    postpone_match(stage.matches.filter(round__number=4).first(), week(5, days=3), by=DESK)
    for number in range(1, 7):
        play_round(stage, number)
    record = load_record(stage)

    assert {row.tally.played for row in standings_for(stage).rows} == {5}
    for number in (1, 2):
        part = half(record.results, stage.ranking_settings, number)
        assert {row.tally.played for row in compute_standings(stage, record, part).rows} == {2}


def test_the_arrows_show_what_a_postponed_match_did_tonight(season):
    stage = season(4, {"measure": "difference"})
    late = stage.matches.first()
    postpone_match(late, week(1), by=DESK)
    play_night(stage, week(0))
    was = {row.entry: row.rank for row in standings_for(stage).rows}

    enter_score(late, (11, -30), by=DESK)
    play_night(stage, week(1))

    assert all(row.movement == was[row.entry] - row.rank for row in standings_for(stage).rows)


def test_a_match_brought_forward_scores_no_bye_of_its_round(season):
    stage = season(3, {"bye": Award(result="win")})
    early = stage.matches.get(round__number=3, status="ready")
    postpone_match(early, week(0), by=DESK)

    enter_score(early, (11, 7), by=DESK)

    assert (wins(stage), load_record(stage).results.begun_nights()) == (1, [week(0)])


def test_a_postponed_match_that_is_given_up_counts_on_its_new_night(season, set_day):
    stage = season(6)
    postpone_match(own(stage, 1, 1), week(1), by=DESK)
    play_night(stage, week(0))
    first = night_standings(stage, week(0)).rows
    set_day(week(0, days=1))

    withdraw(pair(stage, 1), by=DESK)
    play_night(stage, week(1))

    tables = by_night(load_record(stage).results, stage.ranking_settings)
    assert [table.rows for table in tables] == [first, night_standings(stage, week(1)).rows]
    assert sum(row.tally.won for row in tables[1].rows) == 4


@pytest.mark.parametrize("replaced", [False, True])
@pytest.mark.parametrize("tonight", [False, True])
def test_leaving_keeps_a_match_open_for_its_slip(season, set_day, replaced, tonight):
    stage = season(4, {"after_withdrawing": Award(result="loss")})
    leaving, untyped = pair(stage, 1), own(stage, 1, 1)
    if tonight:
        enter_score(stage.matches.exclude(pk=untyped.pk).first(), (11, 7), by=DESK)
    else:
        set_day(week(0, days=3))

    replace_entry(leaving, LATE, by=DESK) if replaced else withdraw(leaving, by=DESK)

    assert not any(row.tally.lost for row in standings_for(stage).rows if row.withdrawn)
    enter_score(untyped, (11, 7), by=DESK)
    assert own(stage, 1, 1).games.get().counted
    assert not stage.matches.filter(sides__entries=leaving, status="ready").exists()


def test_the_page_asks_by_name_and_the_api_takes_the_numbers(season, set_day, desk, api_as, owner):
    stage = season(4, rounds_a_night=3)
    play_round(stage, 1)
    second, third = own(stage, 1, 2), own(stage, 1, 3)

    page = Tab(desk, stage.competition.url("withdraw", 1))
    assert "Round 2, Jan 6: " in words(page.response)
    page.send("void_results", **{f"match_{second.number}": "played"}).agreed()
    assert [own(stage, 1, number).status for number in (2, 3)] == ["ready", "finished"]

    rejoin(pair(stage, 1), by=DESK)
    api, address = api_as(owner), f"{API}entries/1/withdrawal/"
    assert api.put(address, {"keep_open": [99]}, format="json").status_code == 400
    api.put(address, {"keep_open": [third.number]}, format="json")
    assert [own(stage, 1, number).status for number in (2, 3)] == ["finished", "ready"]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_match_kept_open_is_given_up_if_its_night_is_called_off(season, set_day, replaced):
    stage = season(4)
    match = own(stage, 1, 1)
    set_day(week(0, days=1))
    replace_entry(pair(stage, 1), LATE, by=DESK) if replaced else withdraw(pair(stage, 1), by=DESK)

    call_off(match.night, by=DESK)

    match.refresh_from_db()
    assert match.finished != replaced
    assert match.sides.filter(entries__number=5).exists() == replaced


def test_a_round_of_only_walkovers_counts_once_its_night_is_over_and_then_stays(season, set_day):
    stage = season(3)
    leaver = stage.matches.get(round__number=1, status="ready").sides.first().entries.get()
    withdraw(leaver, by=DESK)
    tasks.refresh_standings(stage.competition_id)
    set_day(week(0, days=1), hour=4)
    assert wins(stage) == 0

    set_day(week(0, days=1), hour=5)

    assert wins(stage) == 1
    rejoin(leaver, by=DESK)
    assert wins(stage) == 1


def test_starting_the_playoffs_leaves_the_seasons_walkovers_as_they_stand(season, set_day):
    stage = season(4)
    for number in (1, 2):
        withdraw(pair(stage, number), by=DESK)
    set_day(week(0, days=1))
    assert wins(stage) == 2

    start_bracket(add_playoffs(stage.competition, by=DESK), by=DESK)

    set_day(week(9))
    assert wins(stage.competition.stages.first()) == 2
