from datetime import timedelta

import pytest

from leagues.competitions.services.entries import add_entries, withdraw
from leagues.competitions.services.nights import call_off
from leagues.competitions.services.stages import set_night_total, set_ranking
from leagues.core.rosters import Roster
from leagues.knockouts import queries, services
from leagues.knockouts.corrected_seeds import corrected_seeds
from leagues.ranking.results import half
from leagues.ranking.settings import RankingSettings
from leagues.standings.queries import load_record
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.fees.scenes import charge, offer, won
from tests.leagues.scores import play_round

WEEK = timedelta(weeks=1)
BY_HALVES = queries.KnockoutSettings(qualifiers=2, half_winners=True)


def playoffs_after(club, first, second):
    """Each half is one night's totals, in the order of entry."""
    league = start(club)
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(measure="total_points", halves=True, tie_breaks=()), by=DESK)
    for day, totals in ((FIRST_NIGHT, first), (FIRST_NIGHT + WEEK, second)):
        for entry, points in zip(league.entries.all(), totals, strict=True):
            set_night_total(stage, entry, day, points, by=DESK)
    playoffs = services.add_playoffs(league, by=DESK)
    services.set_knockout(playoffs, BY_HALVES, by=DESK)
    return playoffs


def seeds(playoffs):
    return [entry.number for entry in queries.field_of(playoffs)]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        pytest.param((40, 39, 50, 1), (40, 39, 1, 60), [4, 3], id="ahead of the season's leaders"),
        pytest.param((9, 8, 50, 1), (9, 8, 50, 9), [3, 1], id="one wins both"),
        pytest.param((40, 1, 50, 50), (40, 60, 1, 2), [2, 4], id="a tie goes by the season"),
    ],
)
def test_the_halves_winners_are_the_top_seeds(club, first, second, expected):
    assert seeds(playoffs_after(club, first, second)) == expected


def test_those_level_in_the_season_too_are_a_tie_for_the_director(club):
    playoffs = playoffs_after(club, (40, 1, 50, 50), (40, 41, 1, 1))

    with pytest.raises(Refusal, match="Eve & Fay and Gus & Hal are level"):
        services.start_bracket(playoffs, by=DESK)
    services.decide_cut(playoffs, [3, 4], [4], by=DESK)
    services.start_bracket(playoffs, by=DESK)

    assert (seeds(playoffs), corrected_seeds(playoffs)) == ([2, 4], [])


def test_a_winner_who_withdraws_keeps_the_prize_and_passes_the_seed_on(club):
    playoffs = playoffs_after(club, (40, 41, 50, 1), (40, 1, 1, 60))
    league = playoffs.competition
    charge(league)
    offer(league, "first_half", 10_00)

    withdraw(league.entries.get(number=3), by=DESK)

    assert (seeds(playoffs), won(league)) == ([4, 2], [("First half", "Eve & Fay", 10_00)])


def test_it_is_offered_only_where_halves_are_ranked(desk, api_as, owner, league):
    def choose():
        address = "/api/v1/clubs/elks/competitions/winter/knockout/"
        return api_as(owner).patch(address, {"half_winners": True}, format="json").status_code

    services.add_playoffs(league, by=DESK)
    assert "half_winners" not in desk.get(league.url("manage-bracket")).text
    assert choose() == 400
    set_ranking(league.stages.first(), RankingSettings(halves=True), by=DESK)

    assert choose() == 200
    assert "two halves come first" in desk.get(league.url("manage-bracket")).text


def test_a_first_half_that_has_been_played_stays_put(club, set_day):
    set_day(FIRST_NIGHT)
    league = scheduled(start(club), cycles=2)
    stage = league.stages.get()
    set_ranking(stage, RankingSettings(halves=True), by=DESK)

    def first_half():
        stage.refresh_from_db()
        return [
            r.number for r in half(load_record(stage).results, stage.ranking_settings, 1).rounds
        ]

    call_off(league.nights.get(date=FIRST_NIGHT + WEEK), by=DESK)
    assert first_half() == [1, 2, 3]
    set_day(FIRST_NIGHT + 3 * WEEK)
    for number in (1, 2, 3):
        play_round(stage, number)
    call_off(league.nights.get(date=FIRST_NIGHT + 4 * WEEK), by=DESK)
    add_entries(league, [Roster(("Yan", "Zed"))], by=DESK)

    assert stage.rounds.count() > 6
    assert first_half() == [1, 2, 3]
