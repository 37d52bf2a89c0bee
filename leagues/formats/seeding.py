"""Seeding a knockout from pools, so that those who have just met meet again late."""

from collections.abc import Hashable, Mapping, Sequence

from leagues.formats.elimination import Shape, seed_order


def seed_from_pools(tiers: Sequence[Sequence[int]], pool_of: Mapping[int, Hashable]) -> list[int]:
    """Seed the pools' winners, then their runners-up, and so on. Each tier comes best first.

    Nobody leaves their tier. Within it they move only as far as keeps pool mates apart.
    """
    from scipy.optimize import linear_sum_assignment

    shape = Shape(sum(map(len, tiers)))
    line_of = {seed: line for line, seed in enumerate(seed_order(shape.size))}
    taken: dict[Hashable, list[int]] = {pool: [] for pool in pool_of.values()}
    seeded: list[int] = []

    def closeness(entrant: int, seed: int) -> int:
        # Two lines of a bracket meet in the round given by the highest bit in which they differ.
        rounds = ((line ^ line_of[seed]).bit_length() for line in taken[pool_of[entrant]])
        return sum((1 << 2 * (shape.depth - round_)) - 1 for round_ in rounds)

    for tier in filter(None, tiers):
        first, places = len(seeded) + 1, range(len(tier))
        costs = [
            [
                closeness(tier[rank], first + at) * len(tier) ** 3 + (rank - at) ** 2
                for rank in places
            ]
            for at in places
        ]
        for rank in map(int, linear_sum_assignment(costs)[1]):
            seeded.append(tier[rank])
            taken[pool_of[tier[rank]]].append(line_of[len(seeded)])
    return seeded
