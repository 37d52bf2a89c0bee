from collections import Counter
from random import Random

import pytest

from leagues.formats.advancing import BYE, UNDECIDED, Slot, State
from leagues.formats.elimination import SECOND_FINAL, Section, Spot
from tests.leagues.formats.knockout_play import Knockout


def losses(knockout):
    return Counter(
        entrant
        for result in knockout.results.values()
        for entrant in result.entrants
        if entrant != result.winner
    )


def test_a_bye_beside_an_undecided_slot_leaves_the_next_slot_undecided():
    meetings = Knockout(7, double=True).progress.meetings

    assert meetings[Spot(Section.LOSERS, 1, 0)].slots == (BYE, UNDECIDED)
    assert meetings[Spot(Section.LOSERS, 2, 0)].slots[1] == UNDECIDED


@pytest.mark.parametrize(("entrants", "loser"), [(7, 5), (3, 3)])
def test_a_loser_who_meets_a_bye_moves_on_unaided(entrants, loser):
    knockout = Knockout(entrants, double=True).play(matches=1)

    assert knockout.progress.meetings[Spot(Section.LOSERS, 2, 0)].slots[1] == Slot(loser)


def test_there_is_no_second_final_when_the_unbeaten_side_wins_the_first():
    progress = Knockout(4, double=True).play().progress

    assert (progress.finished, progress.champion) == (True, 1)
    assert SECOND_FINAL not in progress.meetings


def test_a_second_final_leaves_everyone_but_the_champion_on_two_losses():
    knockout = Knockout(4, double=True).play(matches=5)

    knockout.record(6, winner=2)
    assert knockout.progress.ready == [7]
    knockout.record(7, winner=2)

    assert knockout.progress.places() == {2: 1, 1: 2, 3: 3, 4: 4}
    assert losses(knockout) == {1: 2, 2: 1, 3: 2, 4: 2}


def test_the_second_final_can_be_left_out():
    knockout = Knockout(4, double=True, second_final=False).play(matches=5)

    knockout.record(6, winner=2)

    assert (knockout.progress.finished, knockout.progress.champion) == (True, 2)


@pytest.mark.parametrize(
    ("entrants", "shape", "places"),
    [
        (8, {"third_place": True}, [1, 2, 3, 4, 5, 5, 5, 5]),
        (8, {}, [1, 2, 3, 3, 5, 5, 5, 5]),
        (8, {"double": True}, [1, 2, 3, 4, 5, 5, 7, 7]),
        (3, {"third_place": True}, [1, 2, 3]),
        (2, {"third_place": True}, [1, 2]),
        (2, {"double": True}, [1, 2]),
    ],
)
def test_final_places_when_the_better_seed_always_wins(entrants, shape, places):
    assert Knockout(entrants, **shape).play().progress.places() == dict(enumerate(places, 1))


def test_there_are_no_places_before_the_end():
    assert Knockout(4).play(matches=2).progress.places() == {}


@pytest.mark.parametrize("double", [False, True])
def test_when_both_sides_are_absent_both_are_out_and_the_next_opponent_has_a_bye(double):
    knockout = Knockout(4, double=double)

    knockout.record(1, winner=None)
    knockout.record(2, winner=2)

    assert knockout.progress.meetings[Spot(Section.WINNERS, 2)].state is State.WALKOVER
    assert knockout.play().progress.places() == {2: 1, 3: 2, 1: 3, 4: 3}


def test_nobody_is_first_when_nobody_comes_to_the_final():
    knockout = Knockout(2)

    knockout.record(1, winner=None)

    assert (knockout.progress.champion, knockout.progress.places()) == (None, {1: 2, 2: 2})


def test_a_withdrawal_is_a_bye_on_the_losers_side_too():
    knockout = Knockout(4, double=True)

    knockout.withdrawn.append(4)

    assert knockout.progress.meetings[Spot(Section.LOSERS, 1)].slots[0].bye
    assert knockout.play().progress.places() == {1: 1, 2: 2, 3: 3, 4: 4}


@pytest.mark.parametrize(("first_to_leave", "later"), [(8, 1), (1, 8)])
def test_withdrawing_after_a_walkover_and_a_win_leaves_that_win_standing(first_to_leave, later):
    knockout = Knockout(8)
    knockout.withdrawn.append(first_to_leave)
    knockout.record(2, winner=4)
    knockout.record(5, winner=later)

    knockout.withdrawn.append(later)

    assert knockout.reset_displaced() == []
    assert knockout.play().progress.places()[later] == 2


def test_correcting_a_winner_resets_both_paths_and_nothing_else():
    knockout = Knockout(8, double=True).play(matches=8)

    assert knockout.record(1, winner=8) == [5, 7]
    assert (knockout.sides(5), knockout.sides(7)) == ((1, 5), (8, 4))
    assert sorted(knockout.results) == [1, 2, 3, 4, 6, 8]


def test_swapping_two_seeds_who_have_not_played_leaves_every_result():
    knockout = Knockout(8).play(matches=2)

    knockout.seeded[5], knockout.seeded[6] = 7, 6

    assert knockout.reset_displaced() == []
    assert (knockout.sides(3), knockout.sides(4)) == ((2, 6), (3, 7))


@pytest.mark.parametrize("entrants", range(2, 71))
def test_a_plain_event_takes_the_matches_it_should(entrants):
    coin = Random(entrants).choice
    single, double = Knockout(entrants).play(coin), Knockout(entrants, double=True).play(coin)

    assert len(single.results) == entrants - 1
    assert len(double.results) in {2 * entrants - 2, 2 * entrants - 1}
    beaten_twice = {entrant for entrant, count in losses(double).items() if count == 2}
    assert beaten_twice == set(double.seeded) - {double.progress.champion}


@pytest.mark.parametrize("entrants", range(2, 71))
@pytest.mark.parametrize("double", [False, True])
def test_whatever_happens_the_event_finishes_with_nobody_in_two_matches(entrants, double):
    luck = Random(entrants)
    knockout = Knockout(entrants, double=double, third_place=luck.random() < 0.5)
    corrections = 6

    while not (progress := knockout.progress).finished:
        waiting = [m for m in progress.meetings.values() if m.state in {State.READY, State.WAITING}]
        busy = [
            slot.entrant
            for meeting in waiting
            for slot in meeting.slots
            if slot.present and meeting.planned.number
        ]
        assert len(busy) == len(set(busy))
        assert progress.ready, "the event has stalled"
        roll = luck.random()
        if roll < 0.15:
            staying = sorted(set(knockout.seeded) - set(knockout.withdrawn))
            knockout.withdrawn.append(luck.choice(staying))
            assert knockout.reset_displaced() == []
        elif roll < 0.25:
            knockout.record(luck.choice(progress.ready), winner=None)
        elif roll < 0.5 and knockout.results and corrections:
            corrections -= 1
            number = luck.choice(list(knockout.results))
            knockout.record(number, luck.choice(knockout.results[number].entrants))
        else:
            knockout.play(luck.choice, len(knockout.results) + luck.randint(1, 1 + entrants // 8))

    assert set(progress.places()) == set(knockout.seeded)
    assert max(losses(knockout).values(), default=0) <= 2
