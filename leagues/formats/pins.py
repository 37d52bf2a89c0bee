"""Keeping someone who cannot move easily at one table."""

from collections.abc import Mapping

from leagues.formats.draw import Draw, Seating

Pins = Mapping[int, int]
"""For each pinned entrant, the index of their table. A table that is not in use pins nobody."""


def move_tables(draw: Draw, pins: Pins) -> Draw:
    """Renumber whole tables to suit the pins, which leaves who meets whom alone.

    Where two pins pull one table different ways, the first holds.
    """
    tables = list(draw.tables)
    settled: set[int] = set()
    for entrant, wanted in _in_force(draw, pins).items():
        now = _table_of(entrant, tables)
        if not settled & {now, wanted}:
            tables[now], tables[wanted] = tables[wanted], tables[now]
            settled.add(wanted)
    return Draw(tuple(tables), draw.out)


def move_players(draw: Draw, pins: Pins) -> Draw:
    """Swap pinned players to their tables, with their partners where that disturbs no pin."""
    pins = _in_force(draw, pins)
    for player, wanted in pins.items():
        now = _table_of(player, list(draw.tables))
        if now == wanted:
            continue
        own = next(side for side in draw.tables[now] if player in side)
        there = draw.tables[wanted]
        free_sides = [s for s in there if len(s) == len(own) and not pins.keys() & set(s)]
        # Two people pinned to one table would soon repeat as partners, so seat them apart.
        by_pins = sorted(there, key=lambda side: wanted not in map(pins.get, side))
        free_seats = [other for side in by_pins for other in side if pins.get(other) != wanted]
        if free_sides and all(pins.get(mate, wanted) == wanted for mate in own):
            for mate, other in zip(own, free_sides[-1], strict=True):
                draw = draw.swapped(mate, other)
        elif free_seats:
            draw = draw.swapped(player, free_seats[-1])
    return draw


def _in_force(draw: Draw, pins: Pins) -> dict[int, int]:
    seated = set(draw.seated)
    return {who: at for who, at in pins.items() if who in seated and 0 <= at < len(draw.tables)}


def _table_of(entrant: int, tables: list[Seating]) -> int:
    return next(at for at, table in enumerate(tables) if any(entrant in side for side in table))
