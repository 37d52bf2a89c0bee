from collections import Counter
from itertools import combinations

import pytest

from leagues.formats.round_robin import round_robin, snake_pools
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
