"""What the formats share: a round's seating, its tables' shapes, its history and pins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import permutations, product

from scoring.engine import Refusal

Side = tuple[int, ...]
"""The entrants who score together."""

Seating = tuple[Side, ...]
"""The sides at one table."""

Pins = Mapping[int, int]
"""For each entrant who must stay at one table, its index. A table not in use pins nobody."""


@dataclass(frozen=True, slots=True)
class Draw:
    """One round: its tables in order, and the entrants who sit out or have a bye."""

    tables: tuple[Seating, ...]
    out: tuple[int, ...] = ()

    @property
    def seated(self) -> tuple[int, ...]:
        return tuple(entrant for table in self.tables for side in table for entrant in side)

    @property
    def entrants(self) -> tuple[int, ...]:
        return self.seated + self.out

    def swapped(self, one: int, other: int) -> "Draw":
        """Two entrants change places, whether seated or out."""

        def swap(side: Side) -> Side:
            return tuple({one: other, other: one}.get(entrant, entrant) for entrant in side)

        return Draw(tuple(tuple(map(swap, table)) for table in self.tables), swap(self.out))

    def tables_swapped(self, one: int, other: int) -> "Draw":
        """The tables at these two places in the draw change places."""
        tables = list(self.tables)
        tables[one], tables[other] = tables[other], tables[one]
        return Draw(tuple(tables), self.out)

    def tables_moved(self, pins: Pins) -> "Draw":
        """Renumber whole tables to suit the pins, which leaves who meets whom alone.

        Where two pins pull one table different ways, the first holds.
        """
        draw = self
        settled: set[int] = set()
        for entrant, wanted in self._pins_in_use(pins).items():
            now = draw._table_of(entrant)
            if not settled & {now, wanted}:
                draw = draw.tables_swapped(now, wanted)
                settled.add(wanted)
        return draw

    def players_moved(self, pins: Pins) -> "Draw":
        """Swap pinned players to their tables, with their partners where that disturbs no pin."""
        draw, pins = self, self._pins_in_use(pins)
        for player, wanted in pins.items():
            now = draw._table_of(player)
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

    def _pins_in_use(self, pins: Pins) -> dict[int, int]:
        seated = set(self.seated)
        return {who: at for who, at in pins.items() if who in seated and 0 <= at < len(self.tables)}

    def _table_of(self, entrant: int) -> int:
        return next(at for at, sides in enumerate(self.tables) if any(entrant in s for s in sides))


class Spare(StrEnum):
    """What players do when the head count does not fill whole tables."""

    SIT_OUT = "sit_out"
    THREE_HANDED = "three_handed"
    FIVE_HANDED = "five_handed"


@dataclass(frozen=True, slots=True)
class Shape:
    """One table: how many sides, and whether they are pairs or players on their own."""

    sides: int = 2
    paired: bool = True

    @property
    def side_size(self) -> int:
        return 2 if self.paired else 1

    @property
    def seats(self) -> int:
        return self.sides * self.side_size

    def tables_for(self, players: int, spare: Spare = Spare.SIT_OUT) -> tuple["Shape", ...]:
        """The tables that seat the most players, with as few of another shape as that takes."""
        odd = _ODD_TABLES.get(spare, self)
        choices = (
            (self,) * ((players - odd_tables * odd.seats) // self.seats) + (odd,) * odd_tables
            for odd_tables in range(min(players // odd.seats, self.seats) + 1)
        )
        tables = max(choices, key=lambda shapes: sum(shape.seats for shape in shapes))
        if not tables:
            fewest = min(self.seats, odd.seats)
            raise Refusal(f"A table needs {fewest} players, and there are only {players}.")
        return tables


TWO_PAIRS = Shape()
_ODD_TABLES = {Spare.THREE_HANDED: Shape(3, False), Spare.FIVE_HANDED: Shape(5, False)}


class History:
    """Counts over some rounds. `partners[a][b]` is how often a and b have been partners."""

    def __init__(self, rounds: Iterable[Draw] = ()) -> None:
        self.partners: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.opponents: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.games: Counter[int] = Counter()
        self.alone: Counter[int] = Counter()
        self.out: Counter[int] = Counter()
        for draw in rounds:
            self.add(draw)

    def add(self, draw: Draw) -> None:
        self.out.update(draw.out)
        self.games.update(draw.seated)
        for table in draw.tables:
            self.alone.update(side[0] for side in table if len(side) == 1)
            for side in table:
                for player, partner in permutations(side, 2):
                    self.partners[player][partner] += 1
            for ours, theirs in permutations(table, 2):
                for player, opponent in product(ours, theirs):
                    self.opponents[player][opponent] += 1

    @property
    def repeated_partners(self) -> int:
        """Partnerships beyond each pair's first."""
        return sum(times - 1 for row in self.partners.values() for times in row.values()) // 2
