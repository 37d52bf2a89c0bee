from random import Random

import pytest

from leagues.formats.seeding import seed_from_pools
from tests.leagues.formats.knockout_play import Knockout


def qualifiers(pools, each, luck):
    """Entrant 23 is third in pool 2."""
    tiers = [[10 * pool + place for pool in range(pools)] for place in range(1, each + 1)]
    for tier in tiers:
        luck.shuffle(tier)
    return tiers, {entrant: entrant // 10 for tier in tiers for entrant in tier}


@pytest.mark.parametrize("pools", [2, 4, 8])
@pytest.mark.parametrize("seed", range(5))
def test_a_pools_top_two_can_meet_only_in_the_final(pools, seed):
    tiers, pool_of = qualifiers(pools, 2, Random(seed))

    seeded = seed_from_pools(tiers, pool_of)

    knockout = Knockout(2 * pools)
    top_half = [seeded[at - 1] for n in range(1, pools // 2 + 1) for at in knockout.sides(n)]
    assert seeded[:pools] == tiers[0]
    assert sorted(pool_of[entrant] for entrant in top_half) == list(range(pools))


@pytest.mark.parametrize("pools", range(2, 9))
@pytest.mark.parametrize("each", [2, 3, 4])
def test_pool_mates_do_not_meet_in_the_first_round_and_nobody_leaves_their_tier(pools, each):
    tiers, pool_of = qualifiers(pools, each, Random(pools))

    seeded = seed_from_pools(tiers, pool_of)

    first_round = [
        {pool_of[seeded[at - 1]] for at in meeting.entrants}
        for spot, meeting in Knockout(len(seeded)).progress.meetings.items()
        if spot.round == 1 and meeting.planned.number
    ]
    assert {len(pools_met) for pools_met in first_round} == {2}
    assert [entrant % 10 for entrant in seeded] == sorted(entrant % 10 for entrant in seeded)


def test_one_table_is_seeded_as_it_stands():
    assert seed_from_pools([[7], [3], [5]], dict.fromkeys([3, 5, 7], "")) == [7, 3, 5]
