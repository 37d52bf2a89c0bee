"""Estimates for a knockout that has not started: the least play for anyone, and its length."""

import heapq
from collections.abc import Callable

from leagues.formats.elimination import SECOND_FINAL, Loser, Plan, PlannedMatch, Seed, Winner

Cost = Callable[[PlannedMatch], int]


def least_play(plan: Plan, cost: Cost) -> int:
    """The least that anyone plays if everyone turns up, counting each match at its `cost`."""
    ahead = {origin: 0 for match in plan.numbered.values() for origin in match.origins}
    for match in reversed(list(plan.numbered.values())):
        if match.spot != SECOND_FINAL:
            least = min(ahead.get(Winner(match.spot), 0), ahead.get(Loser(match.spot), 0))
            ahead.update(dict.fromkeys(match.origins, cost(match) + least))
    return min(play for source, play in ahead.items() if isinstance(source, Seed))


def running_time(plan: Plan, tables: int, minutes: Cost) -> int:
    """Minutes to the end of the final, with the lowest ready match taking each free table."""
    waiting = [match for match in plan.numbered.values() if match.spot != SECOND_FINAL]
    playing: list[tuple[int, int]] = []
    over = set()
    now = 0
    while waiting or playing:
        ready = [
            match
            for match in waiting
            if all(isinstance(origin, Seed) or origin.of in over for origin in match.origins)
        ]
        for match in ready[: tables - len(playing)]:
            waiting.remove(match)
            heapq.heappush(playing, (now + minutes(match), match.number or 0))
        now = playing[0][0]
        while playing and playing[0][0] == now:
            over.add(plan.numbered[heapq.heappop(playing)[1]].spot)
    return now
