from collections import Counter
from itertools import product
from random import Random

import pytest

from leagues.formats.advancing import BYE, UNDECIDED, Slot
from leagues.formats.consolation import feeds_of, without_rematches
from scoring.engine import Refusal
from tests.leagues.formats.knockout_play import Consolation, Knockout


def real_matches(*knockouts):
    meetings = [each for knockout in knockouts for each in knockout.progress.meetings.values()]
    return [each.entrants for each in meetings if each.played]


def assert_two_matches_each_and_no_rematch(main, pick):
    consolation = Consolation(main).play(pick)
    matches = real_matches(main, consolation)
    played = Counter(entrant for match in matches for entrant in match)

    assert main.progress.finished
    assert consolation.progress.finished
    assert min(played[entrant] for entrant in main.seeded) >= 2
    assert len(set(map(frozenset, matches))) == len(matches)


@pytest.mark.parametrize("tries", [2, pytest.param(200, marks=pytest.mark.soak)])
def test_everyone_plays_two_matches_in_every_field_from_4_to_70(tries):
    for entrants in range(4, 71):
        # With `min` every pair with a bye wins, and with `max` they all lose.
        picks = [min, max, *(Random(seed).choice for seed in range(tries))]
        for at, pick in enumerate(picks):
            main = Knockout(entrants, third_place=entrants > 5 and at % 2 == 0).play(pick)
            assert_two_matches_each_and_no_rematch(main, pick)


@pytest.mark.parametrize("entrants", [*range(4, 9), pytest.param(9, marks=pytest.mark.drill)])
def test_everyone_plays_two_matches_whoever_wins_each_match_of_a_small_field(entrants):
    for winners in product((0, 1), repeat=entrants - 1):
        main = Knockout(entrants)
        for number, side in enumerate(winners, start=1):
            main.record(number, main.sides(number)[side])
        assert_two_matches_each_and_no_rematch(main, min)


@pytest.mark.parametrize("seeds", [range(15), pytest.param(range(15, 60), marks=pytest.mark.drill)])
def test_with_absences_it_finishes_and_holds_exactly_those_who_lost_the_first_match_they_played(
    seeds,
):
    for seed in seeds:
        luck = Random(seed)
        main = Knockout(4 + seed % 30)
        consolation = Consolation(main)
        while ready := [(k, n) for k in (main, consolation) for n in k.progress.ready]:
            knockout, number = luck.choice(ready)
            one, roll = luck.choice(knockout.sides(number)), luck.random()
            if roll < 0.1:
                main.withdrawn.append(one)
            else:
                assert knockout.record(number, None if roll < 0.2 else one, roll < 0.4) == []
            assert consolation.reset_displaced() == []

        won_first = {}
        for meeting in main.progress.meetings.values():
            for entrant in meeting.entrants if meeting.played else ():
                won_first.setdefault(entrant, meeting.winner.entrant == entrant)
        assert consolation.progress.finished
        assert set(consolation.progress.seeded) == {e for e, won in won_first.items() if not won}


def test_a_bye_and_then_a_loss_counts_but_a_win_and_then_a_loss_does_not():
    main = Knockout(5)
    consolation = Consolation(main)

    assert set(Consolation(Knockout(5).play(max)).progress.seeded) == {1, 2, 4}
    assert consolation.seeded == [UNDECIDED] * 3
    main.play(min)
    assert set(consolation.seeded) == {Slot(5), Slot(3), BYE}


def test_a_walkover_and_then_a_loss_counts():
    main = Knockout(8)
    main.record(1, 1, forfeited=True)
    main.record(2, 4)
    consolation = Consolation(main)
    assert consolation.sides(1) == (None, 5)

    main.record(5, 4)

    assert consolation.sides(1) == (1, 5)


def test_two_double_forfeits_that_feed_one_match_give_the_next_opponent_a_bye():
    main = Knockout(8)
    main.record(1, None)
    main.record(2, None)

    consolation = Consolation(main.play()).play()

    assert consolation.progress.places() == {6: 1, 7: 2}


def test_those_who_go_home_without_playing_in_it_have_no_place():
    main = Knockout(8).play()
    main.withdrawn += [8, 5]

    assert Consolation(main).play().progress.places() == {6: 1, 7: 2}


@pytest.mark.parametrize(
    ("entrants", "shape", "why"),
    [(3, {}, "at least 4"), (5, {"third_place": True}, "too few"), (8, {"double": True}, "single")],
)
def test_a_bracket_that_cannot_fill_one_is_refused(entrants, shape, why):
    with pytest.raises(Refusal, match=why):
        feeds_of(Knockout(entrants, **shape).plan)


def test_lower_seeds_move_only_to_avoid_a_rematch():
    seeds = [1, 2, 3, 4, 5, 6, 7]

    assert without_rematches(seeds, {frozenset({1, 7})}) == seeds
    assert without_rematches(seeds, {frozenset({2, 7})}) == [1, 2, 3, 4, 5, 7, 6]
