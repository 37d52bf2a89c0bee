"""A text file, a paste or a workbook as tabs of numbered rows of text, within the size limits."""

import csv
import io
import json
import re
import subprocess
import sys
import threading
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple

from charset_normalizer import from_bytes

from leagues.core.names import tidy
from leagues.core.spreadsheets import unguard
from scoring.engine import Refusal

FILE_BYTES = 10 * 1024 * 1024
UNPACKED_BYTES = 100 * 1024 * 1024
MOST_ROWS = 100_000
# Titles, notes and the headings come on top of the rows.
PREAMBLE_ROWS = 30
MOST_COLUMNS = 400
MOST_CELLS = 2_500_000

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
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
_NOT_TEXT = (
    "This is not a spreadsheet, or its text is damaged or in an unknown encoding. "
    "Save it as XLSX or “CSV UTF-8”."
)
_UNCLOSED = 'Row {} opens a quotation mark (") that it never closes.'

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_SCRIPT = Path(__file__).with_name("workbook_process.py")
_MOST_ZIP_MEMBERS = 2_000
_TIMEOUT_SECONDS = 30
_LONGEST_ROW = 2**20
_MOST_CHARACTERS = 40 * 2**20
# From a row's first value to its end, in XLSX and in ODS.
_FILLED_ROW = re.compile(rb"<(?:v>|is>|text:p)(?:.*?(</(?:table:table-)?row>)|.*)", re.DOTALL)
_OUT_OF_MEMORY = re.compile(rb"memory|limit exceeded", re.IGNORECASE)
_DAMAGED = (
    "The file is damaged, locked with a password, or not a spreadsheet. "
    "Open it and save it again as XLSX, ODS or CSV."
)
_TOO_MUCH = "The workbook holds too much, perhaps in stray cells far from its table."
_STRAY = (
    "The workbook holds too much: a sheet reaches to column {} and row {}. "
    "Delete any stray cells far from its table."
)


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

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.texts))


@dataclass(frozen=True)
class Tab:
    """One sheet of a workbook, or all of a text file. Empty rows are left out."""

    name: str
    rows: Sequence[FileRow]
    # What stood between the cells of a text file.
    separator: str = ""
    # Empty unless it is a text file.
    encoding: str = ""
    hidden: bool = False


def read_tabs(data: bytes) -> list[Tab]:
    """The tabs that have anything in them, at least one, then the hidden ones with no rows."""
    check_size(len(data))
    tabs = _read_workbook(data) if data.startswith((_ZIP, _OLD_OFFICE)) else [_read_text(data)]
    if filled := [tab for tab in tabs if tab.rows]:
        return filled + [tab for tab in tabs if tab.hidden]
    raise Refusal("The file is empty.")


def column_letter(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + letter)


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise _too_large(f"The file is larger than {FILE_BYTES // 2**20} MB.")


def check_limits(*, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    if cells > MOST_CELLS:
        raise _too_large(f"The file has more than {MOST_CELLS:,} cells.")
    if rows > MOST_ROWS:
        raise _too_large(f"The file has more than {MOST_ROWS:,} rows.")
    if columns > MOST_COLUMNS:
        raise _too_large(f"The file has more than {MOST_COLUMNS} columns.")


def _too_large(cause: str) -> Refusal:
    return Refusal(f"{cause} Split it, or remove what is not needed.")


def _read_text(data: bytes) -> Tab:
    decoded = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if decoded is None:
        raise Refusal(_NOT_TEXT)
    text = str(decoded)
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
    check_limits(cells=text.count(separator), rows=text.count("\n") - _SPREADSHEET_ROWS)
    try:
        rows = list(_split(text, separator, strict=True))
    except csv.Error:
        # A quotation mark in mid-cell, as in `"Slim" Jim`, which a paste does not escape.
        rows = list(_split(text, separator, strict=False))
    if separator == "," and text.count(",") == text.count(", "):
        separator = ", "
    return Tab("", rows, separator, decoded.encoding)


def _likeliest_separator(sample: str) -> str:
    """The one that gives most rows the same number of cells."""

    def agreement(separator: str) -> int:
        lines = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(cells) for cells in islice(lines, 200) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreement)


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
            while len(cells) > MOST_COLUMNS and not cells[-1]:
                cells.pop()
            check_limits(rows=kept - PREAMBLE_ROWS, columns=len(cells))
            if not strict and any("\n" in cell for cell in cells):
                raise Refusal(_UNCLOSED.format(number))
            yield FileRow(number, [unguard(cell) for cell in cells] if guarded else cells)
    except csv.Error as error:
        if "expected after" in str(error):
            raise
        if "field limit" in str(error):
            raise Refusal(
                f"Row {number + 1} has a cell that is far too long, or a quotation mark that is "
                "never closed."
            ) from None
        raise Refusal(_UNCLOSED.format(number + 1)) from None


def _json_rows(text: str) -> list[FileRow]:
    """A list of objects, as it is exported."""
    check_limits(cells=text.count(","), rows=text.count("{") + text.count("[") - 10 * MOST_ROWS)
    try:
        objects = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file is not valid JSON: {error}.") from None
    if not isinstance(objects, list) or not all(isinstance(item, dict) for item in objects):
        raise Refusal("A JSON file must be a list of objects, one for each row.")
    keys = list(dict.fromkeys(key for item in objects for key in item))
    check_limits(rows=len(objects), columns=len(keys), cells=len(keys) * len(objects))
    rows = (
        FileRow(number, [_json_cell(item.get(key)) for key in keys])
        for number, item in enumerate(objects, start=1)
    )
    return [row for row in (FileRow(0, keys), *rows) if any(row.cells)]


def _json_cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _read_workbook(data: bytes) -> list[Tab]:
    """XLSX, ODS or XLS, read in a process of its own."""
    extension = _check_archive(data) if data.startswith(_ZIP) else "xls"
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, TemporaryFile() as errors:
        path = Path(folder, f"book.{extension}")
        path.write_bytes(data)
        command = [sys.executable, "-P", str(_SCRIPT), str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout is not None
            timer = threading.Timer(_TIMEOUT_SECONDS, process.kill)
            timer.start()
            try:
                tabs = _parse_output(process.stdout)
                status = process.wait()
            finally:
                timer.cancel()
                process.kill()
        errors.seek(0)
        if status < 0 or (status and _OUT_OF_MEMORY.search(errors.read(2**16))):
            raise _too_large(_TOO_MUCH)
        if status:
            raise Refusal(_DAMAGED)
    return tabs


def _check_archive(data: bytes) -> str:
    """Check the limits that need no parsing. Returns the file's extension."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if len(parts) > _MOST_ZIP_MEMBERS:
                raise Refusal(_DAMAGED)
            if sum(part.file_size for part in parts) > UNPACKED_BYTES:
                raise _too_large(f"The workbook unpacks to more than {UNPACKED_BYTES // 2**20} MB.")
            rows = 0
            for chunk in _chunks(archive):
                rows += sum(map(bool, _FILLED_ROW.findall(chunk)))
                check_limits(rows=rows - PREAMBLE_ROWS)
            return "ods" if "content.xml" in archive.namelist() else "xlsx"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise Refusal(_DAMAGED) from None


def _chunks(archive: zipfile.ZipFile) -> Iterator[bytes]:
    for part in archive.infolist():
        # Workbooks use no other method, and the others cannot be unpacked a piece at a time.
        if part.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Refusal(_DAMAGED)
        with archive.open(part) as stream:
            while chunk := stream.read(2**20):
                yield chunk


def _parse_output(output: IO[bytes]) -> list[Tab]:
    tabs: list[Tab] = []
    rows: list[FileRow] = []
    count = cells = characters = 0
    while line := output.readline(_LONGEST_ROW):
        characters += len(line)
        if len(line) == _LONGEST_ROW or characters > _MOST_CHARACTERS:
            raise _too_large(_TOO_MUCH)
        if not line.endswith(b"\n"):
            break
        item = json.loads(line.decode())
        if isinstance(item, dict) and "reaches" in item:
            last_row, last_column = item["reaches"]
            raise Refusal(_STRAY.format(column_letter(last_column - 1), last_row))
        if isinstance(item, dict):
            rows = []
            tabs.append(Tab(item["name"], rows, hidden=item["hidden"]))
            continue
        rows.append(FileRow(item.pop(0), item))
        count += 1
        cells += len(item)
        check_limits(rows=count - PREAMBLE_ROWS, columns=len(item), cells=cells)
    return tabs
