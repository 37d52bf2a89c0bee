"""What every format hands back: who sits where for one round."""

from dataclasses import dataclass

Side = tuple[int, ...]
"""The entrants who score together."""

Seating = tuple[Side, ...]
"""The sides at one table."""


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

    def renamed(self, names: dict[int, int]) -> "Draw":
        """The same seats with other entrants in them. One that `names` leaves out stays put."""

        def rename(side: Side) -> Side:
            return tuple(names.get(entrant, entrant) for entrant in side)

        tables = tuple(tuple(map(rename, table)) for table in self.tables)
        return Draw(tables, rename(self.out))

    def swapped(self, one: int, other: int) -> "Draw":
        """Two entrants change places, whether seated or out."""
        return self.renamed({one: other, other: one})

    def tables_swapped(self, one: int, other: int) -> "Draw":
        """The tables at these two places in the draw change places."""
        tables = list(self.tables)
        tables[one], tables[other] = tables[other], tables[one]
        return Draw(tuple(tables), self.out)
