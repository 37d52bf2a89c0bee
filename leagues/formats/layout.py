"""How a head count is divided among tables."""

from dataclasses import dataclass
from enum import StrEnum

from scoring.engine import Refusal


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


TWO_PAIRS = Shape()
_ODD_TABLES = {Spare.THREE_HANDED: Shape(3, False), Spare.FIVE_HANDED: Shape(5, False)}


def lay_out(
    players: int, usual: Shape = TWO_PAIRS, spare: Spare = Spare.SIT_OUT
) -> tuple[Shape, ...]:
    """The tables that seat the most players, with as few odd tables as that takes."""
    odd = _ODD_TABLES.get(spare, usual)
    choices = (
        (usual,) * ((players - odd_tables * odd.seats) // usual.seats) + (odd,) * odd_tables
        for odd_tables in range(min(players // odd.seats, usual.seats) + 1)
    )
    tables = max(choices, key=lambda shapes: sum(shape.seats for shape in shapes))
    if not tables:
        fewest = min(usual.seats, odd.seats)
        raise Refusal(f"A table needs {fewest} players, and there are only {players}.")
    return tables
