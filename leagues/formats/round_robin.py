"""Round robins: everyone meets everyone once a cycle, in pools, even if the field changes."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from itertools import combinations, count, islice

from leagues.formats.draw import Draw, Seating
from leagues.formats.matching import cheapest_matching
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


def weekly_dates(start: date, nights: int, *, skip: Collection[date] = ()) -> tuple[date, ...]:
    weeks = (start + timedelta(weeks=week) for week in count())
    return tuple(islice((day for day in weeks if day not in skip), nights))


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
            first, second = pair[::-1] if listed_first[pair] > listed_first[pair[::-1]] else pair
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


def _busiest_matching(owed: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    left: Counter[int] = Counter()
    for pair, times in owed.items():
        left.update(dict.fromkeys(pair, times))
    entrants = list(left)
    node = {entrant: at for at, entrant in enumerate(entrants)}
    edges = [(node[a], node[b], -(left[a] + left[b] + times)) for (a, b), times in owed.items()]
    pairs = ((entrants[one], entrants[other]) for one, other in cheapest_matching(edges))
    return sorted(pair if pair in owed else (pair[1], pair[0]) for pair in pairs)
