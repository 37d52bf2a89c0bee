"""What every kind of file is read into: tabs of numbered rows of text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from leagues.core.names import tidy


class FileRow(NamedTuple):
    """`number` is the one that a spreadsheet shows beside the row."""

    number: int
    cells: Sequence[str]

    def at(self, column: int | None) -> str:
        if column is None or column >= len(self.cells):
            return ""
        return tidy(self.cells[column])

    @property
    def texts(self) -> list[str]:
        return [tidy(cell) for cell in self.cells]


@dataclass(frozen=True)
class Tab:
    """One sheet of a workbook, or all of a text file. Empty rows are left out."""

    name: str
    rows: Sequence[FileRow]
    # What stood between the cells of a text file.
    separator: str = ""
    notes: tuple[str, ...] = ()


class Fault(NamedTuple):
    row: int
    message: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}"


def quoted(text: str) -> str:
    """A cell's text, short enough for a message."""
    return f"“{text}”" if len(text) <= 50 else f"“{text[:47]}…”"


def column_letter(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + letter)
