"""Estimates for a knockout that has not started: the least play for anyone, and its length."""

import heapq
from collections.abc import Callable, Sequence

from leagues.formats.elimination import SECOND_FINAL, Loser, Plan, PlannedMatch, Seed, Spot, Winner

Cost = Callable[[PlannedMatch], int]
# Whether a match is in the consolation, and where.
_Key = tuple[bool, Spot]


def least_play(plan: Plan, cost: Cost) -> int:
    """The least that anyone plays if everyone turns up, counting each match at its `cost`."""
    ahead = {origin: 0 for match in plan.numbered.values() for origin in match.origins}
    for match in reversed(list(plan.numbered.values())):
        if match.spot != SECOND_FINAL:
            least = min(ahead.get(Winner(match.spot), 0), ahead.get(Loser(match.spot), 0))
            ahead.update(dict.fromkeys(match.origins, cost(match) + least))
    return min(play for source, play in ahead.items() if isinstance(source, Seed))


def running_time(
    plan: Plan,
    tables: int,
    minutes: Cost,
    consolation: Plan | None = None,
    consolation_minutes: int = 0,
    fed_by: Sequence[Spot] = (),
) -> int:
    """Minutes to the end of play, with the lowest ready match taking each free table.

    A `consolation` comes second. Each of its seeds waits for the match that it is `fed_by`, if any.
    """
    waiting = {
        (False, match.spot): (minutes(match), _needs(match, False, ()))
        for match in plan.numbered.values()
        if match.spot != SECOND_FINAL
    }
    for match in consolation.numbered.values() if consolation else ():
        waiting[True, match.spot] = consolation_minutes, _needs(match, True, fed_by)
    playing: list[tuple[int, _Key]] = []
    over: set[_Key] = set()
    now = 0
    while waiting or playing:
        ready = [key for key, (_, needs) in waiting.items() if needs <= over]
        for key in ready[: tables - len(playing)]:
            heapq.heappush(playing, (now + waiting.pop(key)[0], key))
        now = playing[0][0]
        while playing and playing[0][0] == now:
            over.add(heapq.heappop(playing)[1])
    return now


def _needs(match: PlannedMatch, in_consolation: bool, fed_by: Sequence[Spot]) -> set[_Key]:
    return {
        (False, fed_by[each.number - 1]) if isinstance(each, Seed) else (in_consolation, each.of)
        for each in match.origins
        if fed_by or not isinstance(each, Seed)
    }
