"""A script that prints the cells of the workbook that it is given.

A few bytes of workbook can describe billions of cells, and the reader answers a failed
allocation by aborting. So it runs here, under a memory cap, where that harms nobody.
It imports nothing of the project's, which keeps it quick to start.
"""

import json
import sys
from datetime import datetime

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MEMORY_BYTES = 280 * 1024 * 1024


def as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.date().isoformat()
    return str(value)


def main() -> None:
    """Print each sheet's name, then each of its rows as `[number, cell, ...]`, a line for each."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    book = CalamineWorkbook.from_path(sys.argv[1])
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.start is None:
            continue
        print(encode(about.name))
        margin = [""] * sheet.start[1]
        for number, values in enumerate(sheet.iter_rows(), start=1):
            cells = [value if type(value) is str else as_text(value) for value in values]
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                print(encode([number, *margin, *cells]))


if __name__ == "__main__":
    main()
