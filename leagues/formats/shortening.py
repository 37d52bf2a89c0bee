"""Takes a round off a pool's schedule, by a tabu search for an edge colouring with fewer colours.

Matches are known by their index, and a layout gives the round of each.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

# Rounds looked at before a search gives up, since a shorter season may not exist.
_EFFORT = 100_000
_LONGEST_TABU = 6
# Once in this many steps any round will do, which gets a search out of a cycle.
_STIR = 50


class Meeting(NamedTuple):
    entrants: tuple[int, ...]
    # The round that it is in today, if any.
    home: int | None
    fixed: bool


Layout = list[int]
# For each round, the match that each entrant is in.
_Seats = defaultdict[int, dict[int, int]]


def _moves(meetings: Sequence[Meeting], layout: Layout) -> int:
    return sum(each.home not in (None, at) for each, at in zip(meetings, layout, strict=True))


def shortened(
    meetings: Sequence[Meeting], layout: Layout, rounds: int, luck: Random
) -> Layout | None:
    """The same matches in this many rounds, or None if no way was found."""
    layout = list(layout)
    unplaced = [match for match, at in enumerate(layout) if at >= rounds]
    if any(meetings[match].fixed for match in unplaced):
        return None
    seats, barred_until = _seats(meetings, layout), dict[tuple[int, int], int]()
    for step in range(_EFFORT // rounds):
        if not unplaced:
            return _sent_home(meetings, layout)
        match = unplaced.pop(luck.randrange(len(unplaced)))
        entrants, options = meetings[match].entrants, []
        for at in range(rounds):
            in_the_way = {seats[at][entrant] for entrant in entrants if entrant in seats[at]}
            if not any(meetings[other].fixed for other in in_the_way):
                barred = bool(in_the_way) and barred_until.get((match, at), 0) > step
                options.append((barred, len(in_the_way), luck.random(), at, in_the_way))
        if not options:
            return None
        *_, at, in_the_way = luck.choice(options) if step % _STIR == _STIR - 1 else min(options)
        for other in sorted(in_the_way):
            for entrant in meetings[other].entrants:
                del seats[at][entrant]
            barred_until[other, at] = step + 2 + luck.randrange(_LONGEST_TABU)
            unplaced.append(other)
        layout[match] = at
        seats[at].update(dict.fromkeys(entrants, match))
    return None


def _seats(meetings: Sequence[Meeting], layout: Layout) -> _Seats:
    seats: _Seats = defaultdict(dict)
    for match, at in enumerate(layout):
        seats[at].update(dict.fromkeys(meetings[match].entrants, match))
    return seats


def _sent_home(meetings: Sequence[Meeting], layout: Layout) -> Layout:
    """Swap chains of matches between two rounds, for as long as that leaves fewer of them moved."""
    last, improved = max(layout), True
    seats = _seats(meetings, layout)
    while improved:
        improved = False
        for match, meeting in enumerate(meetings):
            here, home = layout[match], meeting.home
            if home is None or home == here or home > last:
                continue
            chain = _chain(meetings, match, seats[here], seats[home])
            own = [meetings[each] for each in chain]
            now = [layout[each] for each in chain]
            swapped = [here + home - at for at in now]
            if _moves(own, swapped) < _moves(own, now) and not any(each.fixed for each in own):
                for each, at in zip(chain, swapped, strict=True):
                    layout[each] = at
                seats, improved = _seats(meetings, layout), True
    return layout


def _chain(meetings: Sequence[Meeting], first: int, *rounds: dict[int, int]) -> list[int]:
    """The matches of two rounds that must change round together with `first`."""
    chain = [first]
    for match in chain:
        linked = {seats.get(entrant) for seats in rounds for entrant in meetings[match].entrants}
        chain.extend(other for other in linked if other is not None and other not in chain)
    return chain
