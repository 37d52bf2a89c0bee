from collections import Counter
from datetime import date
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leagues.formats.round_robin import (
    pooled_round_robin,
    remaining_rounds,
    round_robin,
    snake_pools,
    weekly_dates,
)
from scoring.engine import Refusal


def meetings(rounds):
    return [(first, second) for draw in rounds for (first,), (second,) in draw.tables]


@pytest.mark.parametrize("size", range(2, 65))
def test_everyone_meets_once_a_cycle_and_is_listed_first_half_the_time(size):
    entrants = list(range(100, 100 + size))
    for cycles in range(1, 5):
        rounds = round_robin(entrants, cycles)
        met = meetings(rounds)
        first, second = Counter(a for a, _ in met), Counter(b for _, b in met)

        assert Counter(tuple(sorted(pair)) for pair in met) == dict.fromkeys(
            combinations(entrants, 2), cycles
        )
        assert all(sorted(draw.entrants) == entrants for draw in rounds)
        assert all(len(draw.out) == size % 2 for draw in rounds)
        assert all(abs(first[entrant] - second[entrant]) <= 1 for entrant in entrants)


def test_a_second_cycle_repeats_the_order_with_sides_swapped():
    rounds = round_robin(range(6), cycles=2)

    assert meetings(rounds[5:]) == [(b, a) for a, b in meetings(rounds[:5])]


@pytest.mark.parametrize(
    ("size", "cycles", "message"), [(1, 1, "at least two"), (4, 0, "1 to 4"), (4, 5, "1 to 4")]
)
def test_an_impossible_round_robin_says_why(size, cycles, message):
    with pytest.raises(Refusal, match=message):
        round_robin(range(size), cycles)


def test_fourteen_snake_into_pools_of_four_four_three_and_three():
    assert snake_pools(range(1, 15), 4) == ((1, 8, 9, 14), (2, 7, 10, 13), (3, 6, 11), (4, 5, 12))


def test_a_pool_of_one_is_refused():
    with pytest.raises(Refusal, match="1 to 3"):
        snake_pools(range(7), 4)


def test_a_pool_that_finishes_first_gets_no_extra_byes():
    rounds = pooled_round_robin([(1, 2, 3, 4, 5), (6, 7, 8, 9)])

    assert len(meetings(rounds)) == 10 + 6
    assert sorted(entrant for draw in rounds for entrant in draw.out) == [1, 2, 3, 4, 5]


def test_nights_fall_on_the_weekday_and_skip_the_dates_given():
    nights = weekly_dates(date(2026, 12, 17), 3, skip={date(2026, 12, 24)})

    assert nights == (date(2026, 12, 17), date(2026, 12, 31), date(2027, 1, 7))


def pairings(draws):
    return [(one, other) for draw in draws for (one,), (other,) in draw.tables]


@given(st.integers(2, 12), st.integers(0, 3), st.integers(1, 3), st.integers(0, 20))
def test_everyone_still_meets_everyone_and_nobody_twice_in_a_round(first, late, cycles, played):
    met = pairings(round_robin(range(first), cycles)[:played])
    field = range(first + late)

    rest = remaining_rounds([field], met, cycles)

    everyone = dict.fromkeys(map(frozenset, combinations(field, 2)), cycles)
    assert Counter(map(frozenset, met + pairings(rest))) == everyone
    assert all(len(set(draw.entrants)) == len(draw.entrants) for draw in rest)
