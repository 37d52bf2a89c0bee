from datetime import timedelta

import pytest

from leagues.competitions.services.as_played import can_refit, refit_schedule
from leagues.matches.services.postponing import postpone_match
from leagues.matches.services.results import enter_score, open_games
from scoring.engine import Refusal
from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start


def week(number):
    return FIRST_NIGHT + timedelta(weeks=number)


def who(match):
    return frozenset(match.sides.exclude(entries=None).values_list("entries", flat=True))


def play(stage, round_number, on):
    for match in stage.matches.filter(round__number=round_number, status="ready"):
        postpone_match(match, on, by=DESK)
        enter_score(match, [11, 5], by=DESK)


@pytest.mark.parametrize(("count", "cycles"), [(6, 1), (5, 1), (4, 2)])
def test_results_take_the_first_rounds_and_the_rest_is_drawn_after(club, count, cycles):
    stage = scheduled(start(club, names=pairs(count)), cycles=cycles).stages.get()
    meetings = sorted(sorted(who(match)) for match in stage.matches.all())
    play(stage, 5, on=week(0))
    play(stage, 3, on=week(1))

    refit_schedule(stage, by=DESK)

    rounds = list(stage.rounds.all())
    assert [r.night.date for r in rounds] == [week(n) for n in range(len(rounds))]
    assert [r.status for r in rounds[:3]] == ["closed", "closed", "scheduled"]
    assert set(stage.matches.filter(games__counted=True).values_list("round__number")) == {
        (1,),
        (2,),
    }
    assert not stage.matches.filter(status="ready", round__number__lte=2).exists()
    assert sorted(sorted(who(match)) for match in stage.matches.all()) == meetings
    assert not can_refit(stage)


def test_a_week_without_play_loses_its_round(club):
    stage = scheduled(start(club, names=pairs(6))).stages.get()
    play(stage, 1, on=week(0))
    play(stage, 5, on=week(2))

    refit_schedule(stage, by=DESK)

    rounds = stage.rounds.values_list("number", "night__date")
    assert list(rounds) == list(enumerate(map(week, [0, 2, 3, 4, 5]), start=1))


def test_a_schedule_that_was_followed_is_left_alone(club):
    stage = scheduled(start(club)).stages.get()
    play(stage, 1, on=week(0))

    with pytest.raises(Refusal, match="cannot be fitted"):
        refit_schedule(stage, by=DESK)


def test_a_game_that_was_only_opened_stays_with_its_pairs(club):
    stage = scheduled(start(club, names=pairs(6))).stages.get()
    play(stage, 5, on=week(0))
    [opened] = open_games(stage.matches.first())
    meeting = who(opened.match)

    refit_schedule(stage, by=DESK)

    assert who(stage.matches.get(games__game=opened.game, games__detached=True)) == meeting
