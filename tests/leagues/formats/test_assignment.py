from random import Random

import pytest
from scipy.optimize import linear_sum_assignment

from leagues.formats import consolation, elimination
from leagues.formats.assignment import cheapest_assignment


def as_in_release_1_3(costs):
    return linear_sum_assignment(costs)[1].tolist()


@pytest.mark.parametrize("different_costs", [1, 2, 4, 1000])
def test_of_equally_cheap_answers_it_gives_the_one_that_earlier_releases_did(different_costs):
    luck = Random(different_costs)
    for size in [*range(1, 13)] * 5 + [40]:
        costs = [[luck.randrange(different_costs) for _ in range(size)] for _ in range(size)]

        assert cheapest_assignment(costs) == as_in_release_1_3(costs)


@pytest.mark.parametrize("pools", [2, 3, 5, 6, 8, 13])
def test_a_bracket_from_an_earlier_release_would_be_seeded_the_same_today(pools, monkeypatch):
    luck = Random(pools)
    tiers = [luck.sample(range(place * pools, (place + 1) * pools), pools) for place in range(5)]
    pool_of = {entrant: entrant % pools for tier in tiers for entrant in tier}
    met = {frozenset(luck.sample(list(pool_of), 2)) for _ in range(10 * pools**2)}

    def seeds():
        seeded = elimination.seed_from_pools(tiers, pool_of)
        return seeded, consolation.without_rematches(seeded, met)

    today = seeds()
    for module in (elimination, consolation):
        monkeypatch.setattr(module, "cheapest_assignment", as_in_release_1_3)

    assert today == seeds()
