from dataclasses import replace
from itertools import count

import pytest

from leagues.formats.consolation import Takes
from leagues.formats.day_plans import Hall, Opening, least_play, plans_for
from leagues.formats.durations import MatchTiming, match_minutes, untimed_minutes
from leagues.formats.elimination import Shape, plan_bracket
from leagues.formats.forecast import Simulation
from leagues.formats.pace import TimedMatch, room_pace
from leagues.formats.programme import SEEDING_MINUTES, Programme
from leagues.formats.table_queue import QueuedMatch, call_matches

USUAL = room_pace()
GAME = MatchTiming(hands=(4, 5, 6, 6, 7, 10), hand_minutes=3)
# Every match runs to its limit, and so takes exactly 30 minutes.
HALF_HOUR = MatchTiming(hands=(900,), hand_minutes=1, time_limit=29)


def knockout(shape, takes=None, missed=0, programme=None):
    programme = programme or Programme()
    programme.add_knockout(plan_bracket(shape), lambda _: HALF_HOUR, takes, HALF_HOUR, missed)
    return programme


def minutes(programme, tables):
    return Simulation(programme.jobs, tables, USUAL).play(0)[0]


@pytest.mark.parametrize(
    ("shape", "matches"),
    [
        (Shape(13), 1),
        (Shape(4, third_place=True), 2),
        (Shape(2, double=True), 2),
        (Shape(13, double=True), 2),
    ],
)
def test_the_matches_that_everyone_is_sure_of(shape, matches):
    assert least_play(plan_bracket(shape), lambda match: 1) == matches


@pytest.mark.parametrize(
    ("shape", "takes", "tables", "turns"),
    [
        (Shape(8), None, 1, 7),
        (Shape(8), None, 2, 4),
        (Shape(8), None, None, 3),
        (Shape(8), Takes.FIRST_LOSERS, 1, 10),
        (Shape(8), Takes.FIRST_LOSERS, None, 3),
        (Shape(8, double=True, second_final=False), None, 4, 6),
        (Shape(13, double=True, second_final=False), None, 1, 24),
    ],
)
def test_fewer_tables_make_a_longer_day(shape, takes, tables, turns):
    assert minutes(knockout(shape, takes), tables) == 30 * turns


def test_a_second_final_is_played_on_some_days():
    simulation = Simulation(knockout(Shape(2, double=True)).jobs, 1, USUAL)

    assert {simulation.play(run)[0] for run in range(20)} == {60, 90}


def test_the_knockout_waits_for_all_96_pool_matches():
    programme = Programme()
    programme.add_pools(64, 16, HALF_HOUR)

    assert minutes(knockout(Shape(16), programme=programme), 16) == 30 * (6 + 4) + SEEDING_MINUTES


def test_matches_are_called_when_the_whole_queue_would_call_them():
    programme = Programme()
    programme.add_pools(43, 8, GAME)
    simulation = Simulation(programme.jobs, 19, USUAL)
    lengths = match_minutes(GAME, 1)
    simulation.minutes = [[lengths[at * 37 % len(lengths)]] for at in range(len(programme.jobs))]

    queue = {at: QueuedMatch(at, job.entrants) for at, job in enumerate(programme.jobs)}
    called = {}
    for now in count():
        over = {at for at in called if called[at] + simulation.minutes[at][0] <= now}
        if not (queue := {at: match for at, match in queue.items() if at not in over}):
            break
        for at, table in call_matches(list(queue.values()), 19).items():
            queue[at], called[at] = replace(queue[at], table=table), now

    assert simulation.play(0) == (now, called)


def timed(pace, matches=60):
    """Ten tables, each of which plays one match after another."""
    lengths, ends, found = untimed_minutes(GAME), [0] * 10, []
    for at in range(matches):
        called = ends[at % 10]
        ends[at % 10] += pace * lengths[at * 151 % len(lengths)]
        found.append(TimedMatch(GAME, called, ends[at % 10], True))
    return found


@pytest.mark.parametrize("pace", [0.7, 1, 1.4])
def test_the_pace_follows_the_room(pace):
    assert room_pace(timed(pace)).factor == pytest.approx(pace, rel=0.07)


def test_lunch_a_game_left_open_and_slips_typed_to_catch_up_leave_the_pace_alone():
    def after_lunch(minute):
        return minute + 45 * (minute > 50)

    day = [m._replace(called=after_lunch(m.called), until=after_lunch(m.until)) for m in timed(1)]
    left_open = TimedMatch(GAME, 100, max(match.until for match in day), False)
    catching_up = [TimedMatch(GAME, 120, 121, True)] * 30

    pace = room_pace([*day, left_open, *catching_up])

    assert (pace.factor, pace.matches) == (pytest.approx(1, abs=0.04), 50)


def test_the_first_results_do_not_make_the_room_look_fast():
    lengths = untimed_minutes(GAME)[::4]

    wave = [TimedMatch(GAME, 0, min(length, 18), length < 18) for length in lengths]

    assert room_pace(wave).factor == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize(("pairs", "tables"), [(2, 1), (3, 1), (5, 2), (13, 4), (64, 16)])
def test_two_or_three_plans_fit_a_long_day(pairs, tables):
    offers = plans_for(Hall(pairs, tables, 480, GAME, GAME, USUAL))

    assert len({offer.plan for offer in offers}) in {2, 3}
    assert all(offer.fits and offer.finish.latest <= 480 for offer in offers)
    assert pairs < 13 or {offer.plan.opening for offer in offers} == set(Opening)


@pytest.mark.parametrize(("pairs", "over_a_day"), [(16, False), (1024, True)])
def test_when_nothing_fits_only_the_quickest_is_given(pairs, over_a_day):
    [offer] = plans_for(Hall(pairs, 1, 120, GAME, GAME, USUAL))

    assert (offer.fits, offer.plan.sure_games(pairs)) == (False, 1)
    assert offer.finish.takes_over_a_day == over_a_day
