"""How the TV's lists are cut into slides, and the order and timing of those slides.

The sizes are as much as fits in letters that can be read from across a hall.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

T = TypeVar("T")

# Every seating slide comes round within this, as long as there are no more than three.
LAP_SECONDS = 20
LONGEST_SECONDS, SHORTEST_SECONDS = 10, 5
# Columns, rows and the most slides. Smaller letters are used before more slides are.
SEATING_SIZES = ((2, 8, 1), (3, 11, 3), (4, 13, 3), (5, 16, 3))
COLUMNS = 3
TABLES_A_COLUMN = 4
ROWS_A_COLUMN = 10

# A slide's id, and for how many seconds it is shown.
Turn = tuple[str, int]


@dataclass(frozen=True)
class Slide(Generic[T]):
    id: str
    columns: Sequence[Sequence[T]]
    part: str
    """As in "2 of 3", where its list takes more than one slide."""

    @property
    def rows(self) -> int:
        return max(map(len, self.columns))


def seating_slides(lines: Sequence[T]) -> list[Slide[T]]:
    enough = (size for size in SEATING_SIZES if len(lines) <= size[0] * size[1] * size[2])
    columns, rows, _ = next(enough, SEATING_SIZES[-1])
    pages = split_evenly(lines, columns * rows)
    return _numbered("seating", [split_evenly(own, ceil(len(own) / columns)) for own in pages])


def table_slides(cards: Sequence[T]) -> list[Slide[T]]:
    def in_columns(own: Sequence[T]) -> list[Sequence[T]]:
        return split_evenly(own, min(ceil(len(own) / 2), TABLES_A_COLUMN))

    pages = split_evenly(cards, COLUMNS * TABLES_A_COLUMN)
    return _numbered("tables", list(map(in_columns, pages)))


def standings_slides(divisions: Iterable[tuple[T, Sequence[T]]]) -> list[Slide[T]]:
    """Each division is a heading and its rows. Small ones share a column, and are kept whole."""
    columns: list[list[T]] = []
    for heading, rows in divisions:
        for part in split_evenly(rows, ROWS_A_COLUMN):
            if not columns or len(columns[-1]) + len(part) > ROWS_A_COLUMN:
                columns.append([])
            columns[-1] += [heading, *part]
    return _numbered("standings", split_evenly(columns, COLUMNS))


def running_order(seating: Sequence[str], others: Sequence[str]) -> list[Turn]:
    """All the seating comes round between one of the other slides and the next."""
    if not (seating and others):
        share = LAP_SECONDS // len(seating) if seating else LONGEST_SECONDS
        seconds = max(min(share, LONGEST_SECONDS), SHORTEST_SECONDS)
        return [(slide, seconds) for slide in (*seating, *others)]
    # With one slide of seating and many others, two of those fit in a lap.
    at_once = 2 if len(seating) == 1 and len(others) > 4 else 1
    each = max(LAP_SECONDS // (len(seating) + at_once), SHORTEST_SECONDS)
    rest = max((LAP_SECONDS - each * len(seating)) // at_once, SHORTEST_SECONDS)
    order: list[Turn] = []
    for start in range(0, len(others), at_once):
        order += [(slide, each) for slide in seating]
        order += [(slide, rest) for slide in others[start : start + at_once]]
    return order


def split_evenly(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """The fewest parts that hold the items, with none left nearly empty."""
    size = ceil(len(items) / ceil(len(items) / most)) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def _numbered(name: str, pages: Sequence[Sequence[Sequence[T]]]) -> list[Slide[T]]:
    return [
        Slide(f"{name}-{number}", columns, f"{number} of {len(pages)}" * (len(pages) > 1))
        for number, columns in enumerate(pages, start=1)
    ]
