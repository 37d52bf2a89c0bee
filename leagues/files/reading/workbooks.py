"""XLSX, ODS and XLS workbooks: checked against the limits, then read in a process of their own."""

import io
import json
import re
import subprocess
import sys
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from leagues.files.reading import limits
from leagues.files.reading.cells import FileRow, Tab
from scoring.engine import Refusal

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_SCRIPT = Path(__file__).with_name("workbook_process.py")
_PARTS = 2_000
_PATIENCE_SECONDS = 30
_LONGEST_ROW = 2**20
_CHARACTERS = 40 * 2**20
# From a row's first value to its end, in XLSX and in ODS.
_FILLED_ROW = re.compile(rb"<(?:v>|is>|text:p)(?:.*?(</(?:table:table-)?row>)|.*)", re.DOTALL)
_RAN_OUT = re.compile(rb"memory|limit exceeded", re.IGNORECASE)
_DAMAGED = (
    "The file is damaged, locked with a password, or not a spreadsheet. "
    "Open it and save it again as XLSX, ODS or CSV."
)
_SPRAWLING = "The workbook holds too much, perhaps in stray cells far from its table."


def read_workbook(data: bytes) -> list[Tab]:
    extension = _check_archive(data) if data.startswith(ZIP) else "xls"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        path = Path(folder, f"book.{extension}")
        path.write_bytes(data)
        command = [sys.executable, "-P", str(_SCRIPT), str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdout is not None
            timer = threading.Timer(_PATIENCE_SECONDS, process.kill)
            timer.start()
            try:
                tabs = _collect(process.stdout)
                status = process.wait()
            finally:
                timer.cancel()
                process.kill()
        errors.seek(0)
        if status < 0 or (status and _RAN_OUT.search(errors.read(2**16))):
            raise limits.too_large(_SPRAWLING)
        if status:
            raise Refusal(_DAMAGED)
    return tabs


def _check_archive(data: bytes) -> str:
    """Refuse what is plainly past a limit, which is quicker than reading it. Gives its type."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if len(parts) > _PARTS:
                raise Refusal(_DAMAGED)
            if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
                raise limits.too_large(
                    f"The workbook unpacks to more than {limits.UNPACKED_BYTES // 2**20} MB."
                )
            rows = 0
            for chunk in _chunks(archive):
                rows += sum(map(bool, _FILLED_ROW.findall(chunk)))
                limits.check_rows(rows)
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


def _collect(output: IO[bytes]) -> list[Tab]:
    tabs: list[Tab] = []
    rows: list[FileRow] = []
    count = cells = characters = 0
    while line := output.readline(_LONGEST_ROW):
        characters += len(line)
        if len(line) == _LONGEST_ROW or characters > _CHARACTERS:
            raise limits.too_large(_SPRAWLING)
        if not line.endswith(b"\n"):
            break
        item = json.loads(line.decode())
        if isinstance(item, str):
            rows = []
            tabs.append(Tab(item, rows))
            continue
        rows.append(FileRow(item.pop(0), item))
        count += 1
        cells += len(item)
        limits.check_rows(count)
        limits.check_columns(len(item))
        limits.check_cells(cells)
    return tabs
