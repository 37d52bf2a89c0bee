"""Rows and columns as a value, written as CSV, XLSX or JSON."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any, TypeAlias

Cell: TypeAlias = str | int | float | Decimal | date | None

# A spreadsheet runs a CSV cell that starts with one of these. Text that already looks guarded is
# guarded once more, so that `unguard` removes only the apostrophe that `guard` added.
_LOOKS_LIKE_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\']")
_LONGEST_SHEET_NAME = 31
_WIDEST_COLUMN = 45


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"

    @property
    def content_type(self) -> str:
        return {
            Format.CSV: "text/csv; charset=utf-8",
            Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Format.JSON: "application/json",
        }[self]


@dataclass(frozen=True)
class Sheet:
    """A titled table. Columns are JSON keys: `points_for` is headed "Points for" elsewhere."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def headings(self) -> list[str]:
        return [column[:1].upper() + column[1:].replace("_", " ") for column in self.columns]


def write(sheet: Sheet, file_format: Format) -> bytes:
    if file_format == Format.XLSX:
        return to_xlsx(sheet)
    return to_csv(sheet) if file_format == Format.CSV else to_json(sheet)


def guard(text: str) -> str:
    """Keep text from being run as a formula when a spreadsheet opens a CSV file."""
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def unguard(text: str) -> str:
    """The text that `guard` was given."""
    return text[1:] if text.startswith("'") and _LOOKS_LIKE_FORMULA.match(text) else text


def to_csv(sheet: Sheet) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles accents."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (sheet.headings, *sheet.rows)
    )
    return out.getvalue().encode("utf-8-sig")


def to_json(sheet: Sheet) -> bytes:
    """A list of objects, one on each line."""
    lines = (
        json.dumps(dict(zip(sheet.columns, row, strict=True)), ensure_ascii=False, default=_plain)
        for row in sheet.rows
    )
    return ("[" + ",".join(f"\n{line}" for line in lines) + "\n]\n").encode()


def to_xlsx(*sheets: Sheet) -> bytes:
    """One workbook, with a tab for each sheet."""
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        money = book.add_format({"num_format": "#,##0.00"})
        taken: set[str] = set()
        for sheet in sheets:
            _fill(book.add_worksheet(_tab_name(sheet.title, taken)), sheet, bold, money)
    return out.getvalue()


def _plain(cell: date | Decimal) -> str | float:
    return cell.isoformat() if isinstance(cell, date) else float(cell)


def _tab_name(title: str, taken: set[str]) -> str:
    stem = _NOT_IN_SHEET_NAME.sub(" ", title).strip() or "Sheet"
    name, copy = stem[:_LONGEST_SHEET_NAME], 1
    while name.lower() in taken:
        copy += 1
        suffix = f" {copy}"
        name = stem[: _LONGEST_SHEET_NAME - len(suffix)] + suffix
    taken.add(name.lower())
    return name


def _fill(tab: Any, sheet: Sheet, heading_style: Any, decimal_style: Any) -> None:
    tab.freeze_panes(1, 0)
    for x, heading in enumerate(sheet.headings):
        tab.write_string(0, x, heading, heading_style)
        longest = max((len(str(row[x] or "")) for row in sheet.rows), default=0)
        tab.set_column(x, x, min(max(longest, len(heading)) + 2, _WIDEST_COLUMN))
    for y, row in enumerate(sheet.rows, start=1):
        for x, cell in enumerate(row):
            if isinstance(cell, Decimal):
                tab.write_number(y, x, cell, decimal_style)
            elif not isinstance(cell, str):
                tab.write(y, x, cell)
            elif cell.startswith("<r>") and cell.endswith("</r>"):
                # XlsxWriter would pass this through as markup of its own.
                tab.write_rich_string(y, x, cell[0], cell[1], cell[2:])
            elif cell:
                tab.write_string(y, x, cell)
