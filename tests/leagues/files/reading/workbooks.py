"""Workbooks written out by hand, for what a well-behaved library would never produce."""

import io
import struct
import zipfile

from leagues.core.spreadsheets import Sheet, to_xlsx

_OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def xlsx_of(rows_xml, shared_text="name"):
    with zipfile.ZipFile(io.BytesIO(to_xlsx(Sheet("Sheet", ("name",), [])))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{shared_text}</t></si></sst>"
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows_xml}</sheetData></worksheet>"
    return zipped(parts)


def ods_of(rows_xml):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": (
                f'<office:document-content xmlns:office="{_OFFICE}:office:1.0" '
                f'xmlns:table="{_OFFICE}:table:1.0" xmlns:text="{_OFFICE}:text:1.0">'
                f'<office:body><office:spreadsheet><table:table table:name="Sheet">{rows_xml}'
                "</table:table></office:spreadsheet></office:body></office:document-content>"
            ),
        }
    )


def ods_row(*texts, rows=1, columns=1):
    cells = "".join(
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell>"
        for text in texts
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def xls_of(*cells):
    """An old workbook of one sheet. Each cell is a record's type and its bytes."""

    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def entry(name, kind, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", name, len(name), kind, 1, -1, -1, child, start, size)

    book, sheet = (record(0x809, struct.pack("<HH12x", 0x600, kind)) for kind in (5, 0x10))
    book += record(0x85, struct.pack("<I2xBx1s", 37, 1, b"S")) + record(0xA)
    stream = book + sheet + b"".join(record(*cell) for cell in cells) + record(0xA)
    numbers = (0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0, 0)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x2i4x6i", *numbers)
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    parts = header.ljust(512, b"\xff"), sectors.ljust(512, b"\xff"), directory.ljust(512, b"\0")
    return b"".join(parts) + stream.ljust(4096, b"\0")


# Each is past one limit: how to make it, and what the refusal names.
OVERSIZED = {
    "11 MB of text": (lambda: b"Ann Lee\n" * 1_400_000, "larger than 10 MB"),
    "a million short rows": (lambda: b"a,b\n" * 1_000_000, "100,000 rows"),
    "100,001 rows": (lambda: b"name\n" + b"Ann\n" * 100_001, "100,000 rows"),
    "one row of 2 million cells": (lambda: b"ab," * 2_000_000, "400 columns"),
    "one row of 3 million cells": (lambda: b"ab," * 3_000_000, "cells"),
    "3 million empty objects": (lambda: b"[" + b"{}," * 3_000_000 + b"{}]", "cells"),
    "a workbook of 200,000 rows": (
        lambda: xlsx_of("<row><c><v>1</v></c></row>" * 200_000),
        "100,000 rows",
    ),
    "a workbook that unpacks to 101 MB": (lambda: xlsx_of(" " * 101 * 2**20), "unpacks"),
    "two cells in opposite corners": (
        lambda: xlsx_of(
            '<row r="1"><c r="A1"><v>1</v></c></row>'
            '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
        ),
        "stray cells",
    ),
    "one long text in 50,000 cells": (
        lambda: xlsx_of('<row><c t="s"><v>0</v></c></row>' * 50_000, "x" * 30_000),
        "too much",
    ),
    "one cell repeated ten billion times": (
        lambda: ods_of(ods_row("Ann", rows=1_000_000, columns=10_000)),
        "too much",
    ),
}
