from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from leagues.formats.catching_up import remaining_rounds
from leagues.formats.round_robin import round_robin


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
