from datetime import timedelta

import pytest
from django.utils import timezone

from leagues.matches.services.results import enter_score, forfeit
from leagues.matches.services.rounds import close_round
from leagues.nights.services.clock import call_time, extend_clock, play_on, start_clock
from leagues.tasks import sweep
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.nights.scenes import arrange, draw_round, gather


@pytest.fixture
def party(club):
    return gather(club, 8, "progressive-party", minutes=15)


def time_is_called(round_):
    round_.refresh_from_db()
    return round_.time_called


def test_the_clock_starts_once_and_can_be_extended(party):
    round_ = draw_round(party)
    before = timezone.now()
    start_clock(round_, by=DESK)
    ends = round_.clock_ends_at

    start_clock(round_, by=DESK)
    extend_clock(round_, by=DESK)

    assert before <= ends - timedelta(minutes=15) <= timezone.now()
    assert round_.clock_ends_at == ends + timedelta(minutes=5)


def test_the_sweep_calls_time_when_the_clock_has_run_out(party):
    round_ = draw_round(party)
    start_clock(round_, by=DESK)
    sweep()
    assert not time_is_called(round_)

    party.rounds.update(clock_ends_at=timezone.now())
    sweep()

    assert time_is_called(round_)


def test_a_call_of_time_can_be_taken_back(party):
    round_ = draw_round(party)
    call_time(round_, by=DESK)
    assert time_is_called(round_)

    play_on(round_, by=DESK)

    assert not time_is_called(round_)


def test_a_closed_round_has_no_clock(party):
    round_ = draw_round(party)
    close_round(round_, by=DESK)

    with pytest.raises(Refusal, match="Open it first"):
        start_clock(round_, by=DESK)


def test_the_head_table_plays_to_its_own_score_and_then_calls_time(party):
    arrange(party, with_head_table=True, head_table_target=11)
    round_ = draw_round(party)
    head, second = round_.matches.all()
    assert (head.rule_set.target, second.rule_set.target) == (11, None)

    enter_score(second, (3, 5), by=DESK)
    assert not time_is_called(round_)
    enter_score(head, (11, 5), by=DESK)
    assert time_is_called(round_)


def test_a_forfeit_at_the_head_table_does_not_end_the_round(party):
    arrange(party, with_head_table=True, head_table_target=11)
    round_ = draw_round(party)

    forfeit(round_.matches.first(), [0], by=DESK)

    assert not time_is_called(round_)


def test_a_head_table_that_could_never_finish_is_refused(party):
    with pytest.raises(Refusal, match="Give it a score to play to"):
        arrange(party, with_head_table=True)
