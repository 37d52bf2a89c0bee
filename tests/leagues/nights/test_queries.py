from datetime import UTC, date, datetime

import pytest
from django.utils import timezone

from leagues.matches.services.results import enter_score, postpone_match
from leagues.nights.queries import Tonight, usual_night
from leagues.nights.services.draws import draw_next_round
from tests.cast import DESK, FIRST_NIGHT, scheduled, start
from tests.leagues.nights.scenes import gather


@pytest.fixture
def set_time(monkeypatch):
    def set_to(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 1, day, hour, tzinfo=UTC))

    return set_to


@pytest.mark.parametrize(("day", "hour", "night"), [(6, 23, 6), (7, 1, 6), (7, 19, 7)])
def test_a_social_night_that_runs_past_midnight_is_still_that_night(
    club, set_time, day, hour, night
):
    stage = gather(club, 4)
    draw_next_round(stage, FIRST_NIGHT, by=DESK)
    set_time(day, hour)

    assert usual_night(stage) == date(2026, 1, night)


@pytest.mark.parametrize(("day", "night"), [(1, 6), (13, 13), (15, 20), (30, 20)])
def test_a_league_shows_today_or_its_next_night_or_its_last(league, set_time, day, night):
    set_time(day, 19)

    assert usual_night(league.stages.get()) == date(2026, 1, night)


def test_a_postponed_match_is_among_the_tables_of_the_night_it_moved_to(league):
    stage, later = league.stages.get(), date(2026, 1, 13)
    postpone_match(stage.matches.first(), later, by=DESK)

    assert [match.round.number for match in Tonight(stage, later).matches] == [1, 2, 2]


def test_a_round_finished_from_slips_without_being_opened_gives_way_to_the_next(club):
    stage = scheduled(start(club), rounds_a_night=3).stages.get()
    for match in stage.matches.filter(round__number=1):
        enter_score(match, [11, 5], by=DESK)

    assert Tonight(stage, FIRST_NIGHT).round.number == 2
