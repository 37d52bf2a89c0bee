"""Swiss pairing: like scores meet, and nobody meets twice while that can be avoided."""

from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

from leagues.formats.draw import Draw, History
from leagues.formats.matching import cheapest_matching
from scoring.engine import Refusal


def swiss_round(scores: Mapping[int, int], earlier: Sequence[Draw] = ()) -> Draw:
    """Pair the entrants in `scores`, which lists them in order of standing, best first.

    The aims, most important first: no second bye until everyone has had one, the
    fewest rematches, the bye as low as it can go, the smallest sum of squared differences
    in score, and within one score the top half against the bottom half.
    """
    ranked = list(scores)
    size = len(ranked)
    if size < 2:
        raise Refusal("A Swiss round needs at least two to play in it.")
    points = list(scores.values())
    history = History(earlier)
    reach = [len(group) // 2 for _, run in groupby(points) for group in [list(run)] for _ in group]

    # One unit of each aim costs more than all of the next can add up to.
    gap_cost = size * size
    bye_cost = gap_cost * size * (max(points) - min(points) + 1) ** 2
    rematch_cost = bye_cost * size

    def cost(high: int, low: int) -> int:
        gap = points[high] - points[low]
        distance = low - high if gap else abs(low - high - reach[high])
        meetings = history.opponents[ranked[high]].get(ranked[low], 0)
        return meetings * rematch_cost + gap * gap * gap_cost + distance

    edges = [(high, low, cost(high, low)) for high, low in combinations(range(size), 2)]
    if size % 2:
        fewest = min(history.out[entrant] for entrant in ranked)
        due = (at for at, entrant in enumerate(ranked) if history.out[entrant] == fewest)
        edges += [(at, size, (size - 1 - at) * bye_cost) for at in due]

    pairs = cheapest_matching(edges)
    return Draw(
        tables=tuple(((ranked[high],), (ranked[low],)) for high, low in pairs if low < size),
        out=tuple(ranked[high] for high, low in pairs if low == size),
    )
