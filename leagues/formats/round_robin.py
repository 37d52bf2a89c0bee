"""Round robins: everyone meets everyone once a cycle, in one pool or several."""

from collections.abc import Sequence

from leagues.formats.draw import Draw, Seating
from scoring.engine import Refusal

MAX_CYCLES = 4


def round_robin(entrants: Sequence[int], cycles: int = 1) -> tuple[Draw, ...]:
    """Every round of the schedule. Each cycle repeats the one before with the sides swapped."""
    if len(entrants) < 2:
        raise Refusal("A round robin needs at least two to play in it.")
    if not 1 <= cycles <= MAX_CYCLES:
        raise Refusal(f"Everyone can meet 1 to {MAX_CYCLES} times, not {cycles}.")
    circle = len(entrants) - 1 + len(entrants) % 2
    first = tuple(_circle_method_round(entrants, circle, turn) for turn in range(circle))
    back = tuple(Draw(tuple(table[::-1] for table in draw.tables), draw.out) for draw in first)
    return tuple(draw for cycle in range(cycles) for draw in (back if cycle % 2 else first))


def snake_pools(seeded: Sequence[int], pools: int) -> tuple[tuple[int, ...], ...]:
    """Deal entrants, best first, there and back across the pools. The larger pools come first."""
    if pools < 1 or len(seeded) < 2 * pools:
        most = max(len(seeded) // 2, 1)
        raise Refusal(f"Each pool needs at least two, so {len(seeded)} can fill 1 to {most}.")
    dealt: list[list[int]] = [[] for _ in range(pools)]
    for row, start in enumerate(range(0, len(seeded), pools)):
        entrants = seeded[start : start + pools]
        for pool, entrant in enumerate(reversed(entrants) if row % 2 else entrants):
            dealt[pool].append(entrant)
    return tuple(map(tuple, dealt))


def _circle_method_round(entrants: Sequence[int], circle: int, turn: int) -> Draw:
    # Alternating by distance lists everyone on the circle first exactly as often as second.
    tables: list[Seating] = []
    for distance in range(1, circle // 2 + 1):
        ahead, behind = entrants[(turn + distance) % circle], entrants[(turn - distance) % circle]
        tables.append(((ahead,), (behind,)) if distance % 2 else ((behind,), (ahead,)))
    if circle == len(entrants):
        return Draw(tuple(tables), out=(entrants[turn],))
    with_the_last: Seating = ((entrants[turn],), (entrants[-1],))
    return Draw((with_the_last[::-1] if turn % 2 else with_the_last, *tables))
