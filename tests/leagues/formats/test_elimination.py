from random import Random
from statistics import mean

import pytest

from leagues.formats.elimination import Loser, Seed, Shape, Winner, plan_bracket, seed_from_pools
from scoring.engine import Refusal
from tests.leagues.formats.knockout_play import Knockout, rematches_before_the_final


def test_eight_are_seeded_in_the_standard_order():
    knockout = Knockout(8)

    assert [knockout.sides(number) for number in (1, 2, 3, 4)] == [(1, 8), (4, 5), (2, 7), (3, 6)]


def test_of_six_the_top_two_have_the_byes():
    knockout = Knockout(6)

    assert [knockout.sides(number) for number in knockout.progress.ready] == [(4, 5), (3, 6)]
    assert [knockout.sides(number) for number in (3, 4)] == [(1, None), (2, None)]


@pytest.mark.parametrize("entrants", [2, 3, 5, 13, 64, 1000, 1024])
def test_everyone_starts_once_and_every_match_is_fed_by_earlier_ones(entrants):
    plan = plan_bracket(Shape(entrants, double=True))
    origins = [(origin, match) for match in plan.numbered.values() for origin in match.origins]

    assert list(plan.numbered) == list(range(1, 2 * entrants))
    assert len({origin for origin, _ in origins}) == len(origins)
    assert sum(isinstance(origin, Seed) for origin, _ in origins) == entrants
    assert all(
        plan.matches[origin.of].number < match.number
        for origin, match in origins
        if isinstance(origin, Winner | Loser)
    )


@pytest.mark.parametrize("entrants", [0, 1, 1025])
def test_a_field_out_of_range_is_refused(entrants):
    with pytest.raises(Refusal, match="holds 2 to 1,024"):
        plan_bracket(Shape(entrants))


@pytest.mark.parametrize("entrants", [16, 32])
def test_crossing_the_drops_keeps_rematches_under_one_a_tournament(entrants):
    coin = Random(entrants).choice
    events = (Knockout(entrants, double=True).play(coin) for _ in range(100))

    assert mean(map(rematches_before_the_final, events)) < 0.95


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
