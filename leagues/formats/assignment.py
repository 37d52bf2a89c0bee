"""The cheapest way to give each row of a square table its own column, which seeding uses.

The method is Crouse's shortest augmenting paths. Of equally cheap answers it gives the one that
SciPy's `linear_sum_assignment` does, which seeded brackets until 1.3. That must not change: a
running bracket's seeds are worked out again, and any difference is reported as a corrected table.
"""

from collections.abc import Sequence

_FREE = -1


def cheapest_assignment(costs: Sequence[Sequence[int]]) -> list[int]:
    """The column of each row."""
    import numpy as np  # Most processes never seed a bracket.

    size, table = len(costs), np.array(costs, dtype=float)
    row_price, column_price = np.zeros(size), np.zeros(size)
    column_of, row_of = np.full(size, _FREE), np.full(size, _FREE)
    for new_row in range(size):
        # Dijkstra's search, from the new row to the nearest free column.
        distance, came_from = np.full(size, np.inf), np.full(size, _FREE)
        unseen, row, reached = np.arange(size)[::-1], new_row, 0.0
        while row != _FREE:
            offers = (reached + table[row] - row_price[row] - column_price)[unseen]
            known = distance[unseen]
            came_from[unseen[offers < known]] = row
            distance[unseen] = known = np.minimum(offers, known)
            reached = known.min()
            (nearest,) = (known == reached).nonzero()
            free = nearest[row_of[unseen[nearest]] == _FREE]
            at = free[-1] if len(free) else nearest[0]
            column, row = unseen[at], row_of[unseen[at]]
            unseen[at], unseen = unseen[-1], unseen[:-1]

        passed = np.flatnonzero(distance < reached)
        row_price[new_row] += reached
        row_price[row_of[passed]] += reached - distance[passed]
        column_price[passed] -= reached - distance[passed]
        while column != _FREE:
            row = row_of[column] = came_from[column]
            column_of[row], column = column, column_of[row]
    return [int(column) for column in column_of]
