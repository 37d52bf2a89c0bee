from datetime import date
from itertools import permutations
from math import nan

from hypothesis import given
from hypothesis import strategies as st

from leagues.ranking.ratings.skills import NightSkills, even_pairs, pack_night, unpack_rating


def test_one_rating_is_read_from_a_packed_night():
    night = NightSkills(date.min, (2, 4, 6), (0.5, -0.25, 0.0), (0.125, nan, 0.75), (7, 8, 9))

    for player in range(1, 8):
        assert unpack_rating(pack_night(night), player) == night.rating(player)


def test_the_best_partners_the_weakest_and_the_middle_player_is_spare():
    suggestion = even_pairs({1: 0.01, 2: -0.06, 3: 0.05, 4: 0.0, 5: -0.01})

    assert suggestion.pairs == ((1, 5), (3, 2))
    assert suggestion.spare == 4


@given(st.lists(st.integers(-50, 50), min_size=6, max_size=6))
def test_no_other_pairing_is_more_even(skills):
    def gap(pairs):
        strengths = [skills[a] + skills[b] for a, b in pairs]
        return max(strengths) - min(strengths)

    least = min(gap([order[:2], order[2:4], (order[4], 5)]) for order in permutations(range(5)))
    assert gap(even_pairs(dict(enumerate(skills))).pairs) == least
