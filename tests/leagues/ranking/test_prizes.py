from hypothesis import given
from hypothesis import strategies as st

from leagues.ranking.prizes import Placing, Stake, apportion, place_prizes

FIFTY_THIRTY_TWENTY = {1: Stake(share=5000), 2: Stake(share=3000), 3: Stake(share=2000)}


def winnings(pot, stakes, places, division=lambda entry: ""):
    placings = [Placing(entry, place, division(entry)) for entry, place in enumerate(places)]
    won = place_prizes(pot, stakes, placings)
    return [won.get(placing, 0) for placing in placings]


def test_those_who_tie_pool_their_places_and_the_odd_cent_goes_to_the_first():
    assert winnings(10_001, FIFTY_THIRTY_TWENTY, [1, 2, 2, 2, 5]) == [5001, 1667, 1667, 1666, 0]


def test_shares_are_of_what_the_fixed_amounts_leave():
    assert winnings(10_000, {1: Stake(share=10_000), 2: Stake(amount=2500)}, [1, 2]) == [7500, 2500]


def test_each_division_pays_the_amounts_and_half_the_shares():
    stakes = {1: Stake(share=10_000), 2: Stake(amount=1000)}

    won = winnings(10_000, stakes, [1, 2, 1, 2], lambda entry: "EW"[entry // 2])

    assert won == [4000, 1000, 4000, 1000]


def test_a_place_that_nobody_holds_stays_with_the_club():
    assert winnings(10_000, FIFTY_THIRTY_TWENTY, [1, 2]) == [5000, 3000]


@given(st.integers(0, 10**7), st.lists(st.integers(0, 3), min_size=3, max_size=12))
def test_shares_that_make_the_whole_pay_out_the_pot_exactly(pot, scores):
    places = [1 + sum(other > score for other in scores) for score in scores]

    assert sum(winnings(pot, FIFTY_THIRTY_TWENTY, places)) == pot


@given(st.integers(0, 10**7), st.integers(1, 20))
def test_even_parts_differ_by_a_cent_at_most(cents, count):
    parts = apportion(cents, [1] * count)

    assert sum(parts) == cents
    assert max(parts) - min(parts) <= 1
