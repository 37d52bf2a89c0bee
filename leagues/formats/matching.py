"""The cheapest way to pair things off, which Swiss, rotation and round robin draws share."""

from collections.abc import Sequence


def cheapest_matching(edges: Sequence[tuple[int, int, int]]) -> list[tuple[int, int]]:
    """As many pairs as there can be, at the least cost, in order. An edge is (one, other, cost)."""
    import rustworkx

    ceiling = max(cost for _, _, cost in edges) + 1
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=ceiling.__sub__)
    return sorted((min(pair), max(pair)) for pair in matching)
