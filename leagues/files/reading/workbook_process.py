"""A script that prints the cells of the workbook that it is given.

A few bytes of workbook can describe billions of cells, and the reader answers a failed
allocation by aborting. So it runs here, where that harms nobody. The reader keeps every cell
up to a sheet's last row and column, so those are measured first. Linux also has a memory cap.
It imports nothing of the project's, which keeps it quick to start.
"""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MEMORY_BYTES = 280 * 1024 * 1024
# At 32 bytes each, filled or not.
MOST_PLACES = 5_000_000

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml|content\.xml")
_XLSX_FILLED = re.compile(rb'<(?:\w+:)?c (?:[^<>]*? )?r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>(?!</)')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)( [^<>]*)?/?>")
_ODS_REPEATED = re.compile(rb'-repeated="(\d{1,12})"')
# The reader gives an error as an empty cell, or in some ODS files as 0. These make it text.
_ERRORS_AS_TEXT = (
    (re.compile(rb' t="e"(?=[^<>]*>)'), b' t="str"'),
    (
        re.compile(rb'office:value-type="[^<>]*? calcext:value-type="error"'),
        b'office:value-type="string"',
    ),
)
# In XLS, a typed error and a formula's: their bytes, and those of TRUE in their place.
_XLS_CODE = rb"[\x00\x07\x0f\x17\x1d\x24\x2a]"
_XLS_ERRORS_AS_TRUE = (
    (rb"(\x05\x02\x08\x00.{6})%b\x01" % _XLS_CODE, b"\\g<1>\x01\x00"),
    (rb"(\x06\x00.{8})\x02\x00%b(?=.{3}\xff\xff)" % _XLS_CODE, b"\\g<1>\x01\x00\x01"),
)


def extent(xml: bytes, *, is_ods: bool) -> tuple[int, int]:
    """The last row and the last column that hold anything, counted from 1."""
    if is_ods:
        return ods_extent(xml)
    rows, letters = 0, {b"A"}
    for cell in _XLSX_FILLED.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows, max(sum((c - 64) * 26**n for n, c in enumerate(x[::-1])) for x in letters)


def ods_extent(xml: bytes) -> tuple[int, int]:
    """An ODS file has all its sheets in one part, and they are read at once."""
    last_row = last_column = row = column = 0
    for part in _ODS_PART.finditer(xml):
        attributes = part[2] or b""
        count = int(repeated[1]) if (repeated := _ODS_REPEATED.search(attributes)) else 1
        if part[1] == b"table":
            row = 0
        elif part[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                last_row, last_column = max(last_row, row), max(last_column, column)
    return last_row, last_column


def prepared(path: Path) -> Path:
    """A copy of the workbook with its errors as text. Stops if a sheet reaches too far."""
    copy = path.with_stem("prepared")
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(copy, "w") as out:
        for name in dict.fromkeys(book.namelist()):
            content = book.read(name)
            if _SHEET.fullmatch(name):
                rows, columns = extent(content, is_ods=path.suffix == ".ods")
                if rows * columns > MOST_PLACES:
                    print(json.dumps({"reaches": [rows, columns]}))
                    sys.exit()
                for error, text in _ERRORS_AS_TEXT:
                    content = error.sub(text, content)
            out.writestr(name, content)
    return copy


def with_errors_as_true(path: Path) -> CalamineWorkbook | None:
    """An XLS workbook's errors are the cells that are empty in it, and TRUE in this copy."""
    content = original = path.read_bytes()
    for error, true in _XLS_ERRORS_AS_TRUE:
        content = re.sub(error, true, content, flags=re.DOTALL)
    return None if content == original else CalamineWorkbook.from_filelike(io.BytesIO(content))


def rows_of(sheet: CalamineSheet, marked: CalamineWorkbook | None) -> Iterator[list[str]]:
    marks = marked.get_sheet_by_name(sheet.name).iter_rows() if marked else iter(())
    for values in sheet.iter_rows():
        cells = [value if type(value) is str else as_text(value) for value in values]
        for x, mark in enumerate(next(marks, ())):
            if mark is True and not cells[x]:
                cells[x] = "#ERROR!"
        yield cells


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.date().isoformat()
    return str(value)


def main() -> None:
    """Print an object for each sheet, then each of its rows as `[number, cell, ...]`."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    path = Path(sys.argv[1])
    book = CalamineWorkbook.from_path(path if path.suffix == ".xls" else prepared(path))
    marked = with_errors_as_true(path) if path.suffix == ".xls" else None
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        hidden = about.visible != SheetVisibleEnum.Visible
        print(encode({"name": about.name, "hidden": hidden}))
        if hidden or (sheet := book.get_sheet_by_name(about.name)).start is None:
            continue
        margin = [""] * sheet.start[1]
        for number, cells in enumerate(rows_of(sheet, marked), start=1):
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                print(encode([number, *margin, *cells]))


if __name__ == "__main__":
    main()
