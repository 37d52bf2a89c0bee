"""The rest of a round robin whose field has changed since it began."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from leagues.formats.draw import Draw, Seating


def remaining_rounds(
    pools: Sequence[Sequence[int]], met: Iterable[tuple[int, int]], cycles: int
) -> tuple[Draw, ...]:
    """Rounds that bring every two in a pool to `cycles` meetings, given those they have had.

    Each round seats as many as it can, and first those with most matches left. A pool's one
    idle entrant has a bye; when several are idle the round is only a catch-up, and none has.
    """
    listed_first = Counter(met)
    owed = {
        (one, other): left
        for pool in pools
        for one, other in combinations(pool, 2)
        if (left := cycles - listed_first[one, other] - listed_first[other, one]) > 0
    }
    rounds = []
    while owed:
        tables: list[Seating] = []
        for pair in _busiest_matching(owed):
            owed[pair] -= 1
            first, second = sorted(pair, key=lambda e: _lead(listed_first, e, pair))
            listed_first[first, second] += 1
            tables.append(((first,), (second,)))
        owed = {pair: left for pair, left in owed.items() if left}
        seated = set(Draw(tuple(tables)).seated)
        idle = [[entrant for entrant in pool if entrant not in seated] for pool in pools]
        byes = tuple(
            rest[0] for rest, pool in zip(idle, pools, strict=True) if len(rest) == 1 < len(pool)
        )
        rounds.append(Draw(tuple(tables), byes))
    return tuple(rounds)


def _lead(listed_first: Counter[tuple[int, int]], entrant: int, pair: tuple[int, int]) -> int:
    return listed_first[entrant, sum(pair) - entrant]


def _busiest_matching(owed: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    import rustworkx

    left: Counter[int] = Counter()
    for pair, count in owed.items():
        left.update(dict.fromkeys(pair, count))
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    nodes = {entrant: graph.add_node(entrant) for entrant in left}
    for (one, other), count in owed.items():
        graph.add_edge(nodes[one], nodes[other], left[one] + left[other] + count)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = ((graph[one], graph[other]) for one, other in matching)
    return sorted(pair if pair in owed else (pair[1], pair[0]) for pair in pairs)
