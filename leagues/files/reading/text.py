"""Text files and pasted text: their encoding, their separator and their cells."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from leagues.core.spreadsheets import unguard
from leagues.files.reading import limits
from leagues.files.reading.cells import FileRow, Tab
from scoring.engine import Refusal

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# On a tie the earlier wins, since names hold commas and seldom tabs.
_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 50_000
_SPREADSHEET_ROWS = 2**20
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\n')
_JSON = re.compile(r"\s*(\[\s*[{\]]|\{\s*\")")
_OTHER_FORMATS = re.compile(r"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table)", re.IGNORECASE)
_NOT_A_TABLE = (
    "This is not a spreadsheet. Save it as CSV, XLSX or ODS, or copy its cells and paste them."
)


def read_text(data: bytes) -> Tab:
    text, notes = _decode(data)
    sample = text[:_SAMPLE_CHARACTERS]
    if _OTHER_FORMATS.match(sample) or len(_CONTROL.findall(sample)) * 50 > len(sample):
        raise Refusal(_NOT_A_TABLE)
    if _JSON.match(sample):
        return Tab("", _json_rows(text))
    # Spreadsheets write bare separators for every row that was ever formatted.
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip(",;\t\n \x1a")
    if "```" in sample:
        text = _FENCE.sub("", text)
    if stated := _STATED_SEPARATOR.match(text):
        separator, text = stated[1].replace('"', ","), text[stated.end() - 1 :]
    else:
        separator = _likeliest_separator(text[:_SAMPLE_CHARACTERS])
    limits.check_cells(text.count(separator))
    limits.check_rows(text.count("\n"), preamble=_SPREADSHEET_ROWS)
    rows = _rows(text, separator)
    if separator == "," and text.count(",") == text.count(", "):
        separator = ", "
    return Tab("", rows, separator, notes)


def _decode(data: bytes) -> tuple[str, tuple[str, ...]]:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    start = data[:1000]
    if encoding is None and start.count(0) * 3 > len(start):
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8"), ()
    except UnicodeDecodeError:
        if encoding:
            raise Refusal("The file's text is damaged. Save it again.") from None
    try:
        return data.decode("cp1252"), ("The file was read as Windows-1252: check any accents.",)
    except UnicodeDecodeError:
        raise Refusal(
            "This is not text in UTF-8, UTF-16 or Windows-1252. Save it as XLSX or “CSV UTF-8”."
        ) from None


def _likeliest_separator(sample: str) -> str:
    """The one that gives most rows the same number of cells."""

    def agreement(separator: str) -> int:
        lines = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(cells) for cells in islice(lines, 200) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def _rows(text: str, separator: str) -> list[FileRow]:
    try:
        return list(_split(text, separator, strict=True))
    except csv.Error:
        # A quotation mark in mid-cell, as in `"Slim" Jim`, which a paste does not escape.
        return list(_split(text, separator, strict=False))


def _split(text: str, separator: str, *, strict: bool) -> Iterator[FileRow]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_NONE if separator == "\t" and not strict else csv.QUOTE_MINIMAL,
    )
    kept = number = 0
    guarded = "'" in text
    try:
        for number, cells in enumerate(reader, start=1):
            if not "".join(cells).strip():
                continue
            kept += 1
            limits.check_rows(kept)
            while len(cells) > limits.COLUMNS and not cells[-1]:
                cells.pop()
            limits.check_columns(len(cells))
            if not strict and any("\n" in cell for cell in cells):
                raise Refusal(_unclosed(number))
            yield FileRow(number, [unguard(cell) for cell in cells] if guarded else cells)
    except csv.Error as error:
        if "expected after" in str(error):
            raise
        if "field limit" in str(error):
            raise Refusal(
                f"Row {number + 1} has a cell that is far too long, or a quotation mark that is "
                "never closed."
            ) from None
        raise Refusal(_unclosed(number + 1)) from None


def _unclosed(row: int) -> str:
    return f'Row {row} opens a quotation mark (") that it never closes.'


def _json_rows(text: str) -> list[FileRow]:
    """A list of objects, as it is exported."""
    limits.check_cells(text.count(","))
    limits.check_rows(text.count("{") + text.count("["), preamble=10 * limits.ROWS)
    try:
        objects = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file is not valid JSON: {error}.") from None
    if not isinstance(objects, list) or not all(isinstance(item, dict) for item in objects):
        raise Refusal("A JSON file must be a list of objects, one for each row.")
    limits.check_rows(len(objects))
    keys = list(dict.fromkeys(key for item in objects for key in item))
    limits.check_columns(len(keys))
    limits.check_cells(len(keys) * len(objects))
    rows = (
        FileRow(number, [_json_cell(item.get(key)) for key in keys])
        for number, item in enumerate(objects, start=1)
    )
    return [row for row in (FileRow(0, keys), *rows) if any(row.cells)]


def _json_cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
