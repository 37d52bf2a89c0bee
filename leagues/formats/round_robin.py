"""Round robins: everyone meets everyone once a cycle, in pools, on dates."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import count, islice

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
    first = tuple(_turn_of_the_circle(entrants, circle, turn) for turn in range(circle))
    back = tuple(Draw(tuple(table[::-1] for table in draw.tables), draw.out) for draw in first)
    return tuple(draw for cycle in range(cycles) for draw in (back if cycle % 2 else first))


def pooled_round_robin(pools: Sequence[Sequence[int]], cycles: int = 1) -> tuple[Draw, ...]:
    """Several pools side by side. A pool that has finished is in no later round, not on a bye."""
    if not pools:
        raise Refusal("A round robin needs at least two to play in it.")
    schedules = [round_robin(pool, cycles) for pool in pools]
    rounds = []
    for index in range(max(map(len, schedules))):
        draws = [schedule[index] for schedule in schedules if index < len(schedule)]
        tables = tuple(table for draw in draws for table in draw.tables)
        rounds.append(Draw(tables, tuple(entrant for draw in draws for entrant in draw.out)))
    return tuple(rounds)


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


def weekly_dates(
    start: date, nights: int, *, weekday: int | None = None, skip: Collection[date] = ()
) -> tuple[date, ...]:
    """The first `nights` dates from `start` that fall on `weekday` (Monday is 0), bar `skip`."""
    if weekday is not None:
        start += timedelta(days=(weekday - start.weekday()) % 7)
    weeks = (start + timedelta(weeks=week) for week in count())
    return tuple(islice((day for day in weeks if day not in skip), nights))


def _turn_of_the_circle(entrants: Sequence[int], circle: int, turn: int) -> Draw:
    # Alternating by distance lists everyone on the circle first exactly as often as second.
    tables: list[Seating] = []
    for distance in range(1, circle // 2 + 1):
        ahead, behind = entrants[(turn + distance) % circle], entrants[(turn - distance) % circle]
        tables.append(((ahead,), (behind,)) if distance % 2 else ((behind,), (ahead,)))
    if circle == len(entrants):
        return Draw(tuple(tables), out=(entrants[turn],))
    with_the_hub: Seating = ((entrants[turn],), (entrants[-1],))
    return Draw((with_the_hub[::-1] if turn % 2 else with_the_hub, *tables))
