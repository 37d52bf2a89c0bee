"""Which waiting matches get which free tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class QueuedMatch:
    """A match whose sides are known. It is at `table`, or with None it waits for one."""

    id: int
    entrants: tuple[int, ...]
    width: int = 1
    """How many tables it takes. Teams of four take two, side by side."""
    table: int | None = None

    def tables_from(self, first: int) -> range:
        return range(first, first + self.width)


def call_matches(
    matches: Sequence[QueuedMatch],
    tables: int | None,
    pins: Mapping[int, int] | None = None,
    away: Collection[int] = (),
    sharing: Mapping[int, Collection[int]] | None = None,
    out_of_use: Collection[int] = (),
) -> dict[int, int]:
    """The first table of each match to call now, by its id. `matches` are most urgent first.

    A match is passed over while one of its entrants is at a table or `away`, or is `sharing` a
    player with one who is at a table. An entrant with a pin waits for that table, and the others
    take it last. With None for `tables` there are enough.
    """
    pins = {entrant: at for entrant, at in (pins or {}).items() if tables is None or at <= tables}
    pinned = set(pins.values())
    if tables is None:
        widest = max((match.width for match in matches), default=1)
        tables = max(pinned, default=0) + (len(matches) + 1) * widest
    taken = {number for m in matches if m.table for number in m.tables_from(m.table)}
    taken.update(out_of_use)
    seated = [entrant for match in matches if match.table for entrant in match.entrants]
    busy = {*away, *kept_busy(seated, sharing)}
    unused = set(range(1, tables + 1)) - taken
    called = {}
    for match in matches:
        if not unused:
            break
        if match.table or not busy.isdisjoint(match.entrants):
            continue
        wanted = {pins[entrant] for entrant in match.entrants if entrant in pins}
        if first := _best_table(match, tables, taken, wanted, pinned):
            called[match.id] = first
            taken.update(match.tables_from(first))
            unused.difference_update(match.tables_from(first))
            busy.update(kept_busy(match.entrants, sharing))
    return called


def first_tables(tables: int, width: int, out_of_use: Collection[int]) -> list[int]:
    """The first table of each match that can be played at once."""
    return [first for first in _firsts(tables, width) if is_usable(first, width, out_of_use)]


def is_usable(table: int, width: int, out_of_use: Collection[int]) -> bool:
    """Where a match takes two tables, one that is out of use idles the other."""
    first = table - (table - 1) % width
    return not any(number in out_of_use for number in range(first, first + width))


def kept_busy(seated: Collection[int], sharing: Mapping[int, Collection[int]] | None) -> set[int]:
    """These entrants, and any who have a player in common with them."""
    busy = set(seated)
    return busy.union(*(sharing.get(each, ()) for each in seated)) if sharing else busy


def _firsts(tables: int, width: int) -> range:
    # A hall too small for even one match still plays one, so that the event can finish.
    return range(1, max(tables - width, 0) + 2, width)


def _best_table(
    match: QueuedMatch, tables: int, taken: set[int], wanted: set[int], pinned: set[int]
) -> int | None:
    firsts = _firsts(tables, match.width)
    # A pin to an odd table that no team can use would wait for ever.
    wanted = {table for table in wanted if table < firsts[-1] + match.width}
    fallback = None
    for first in firsts:
        needed = match.tables_from(first)
        if not taken.isdisjoint(needed) or (wanted and wanted.isdisjoint(needed)):
            continue
        if wanted or pinned.isdisjoint(needed):
            return first
        fallback = fallback or first
    return fallback
