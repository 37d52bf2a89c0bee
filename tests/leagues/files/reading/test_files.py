import struct
from datetime import date

import pytest

from leagues.core.spreadsheets import Sheet, to_csv, to_json, to_xlsx
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.read import read_file
from leagues.files.reading.tabs import read_tabs
from scoring.engine import Refusal
from tests.leagues.files.reading.workbooks import (
    OVERSIZED,
    ods_of,
    ods_row,
    xls_of,
    xlsx_of,
    zipped,
)

PLAIN = "name,seed\nJosé,1\nAnn,2\n"


def cells(data):
    return [[text for text in row.texts if text] for row in read_tabs(data)[0].rows]


@pytest.mark.parametrize(
    "data",
    [
        *(PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")),
        f"\ufeff{PLAIN}".encode("utf-16-be"),
        *(PLAIN.replace(",", other).encode() for other in (";", "\t", ", ", "|")),
        *(PLAIN.replace("\n", other).encode() for other in ("\r", "\r\n", ",\n\n , \n")),
        f"sep=;\n{PLAIN.replace(',', ';')}".encode(),
        f"```csv\n{PLAIN}```\n".encode(),
        PLAIN.replace("é", "e\u0301\u200b\x00").encode(),
        (PLAIN + ",\n" * 200_000).encode(),
        ods_of(ods_row("name", "seed") + ods_row("José", "1") + ods_row("Ann", "2")),
    ],
    ids=lambda _: "file",
)
def test_an_ordinary_file_reads_the_same_as_a_clean_one(data):
    assert cells(data) == [["name", "seed"], ["José", "1"], ["Ann", "2"]]


@pytest.mark.parametrize("writer", [to_csv, to_xlsx, to_json])
def test_what_is_written_is_read_back_as_the_same_text(writer):
    names = ["=1+1", "<b>Al</b>", "O'Neil, Jr.", "José", "'=x", "-", "@al", '"Slim" Jim', "007"]

    data = writer(Sheet("Roster", ("name", "score"), [(name, -3) for name in names]))

    assert cells(data)[1:] == [[name, "-3"] for name in names]


def test_a_paste_keeps_quotation_marks_inside_a_name():
    assert cells(b'"Slim" Jim\t1\nAnn\t2') == [['"Slim" Jim', "1"], ["Ann", "2"]]


def test_an_old_workbooks_errors_are_not_empty_cells():
    def cell(kind, column, content):
        return kind, struct.pack("<3H", 1, column, 0) + content

    number, true = cell(0x203, 0, struct.pack("<d", 11)), cell(0x205, 1, b"\1\0")
    typed = cell(0x205, 2, b"\x2a\1")
    worked_out = cell(6, 3, b"\2\0\x17\0\0\0\xff\xff" + bytes(6) + b"\2\0\x1c\x17")

    assert cells(xls_of(number, true, typed, worked_out)) == [["11", "True", "#ERROR!", "#ERROR!"]]


def test_rows_and_columns_keep_the_places_that_the_spreadsheet_shows():
    (row,) = read_tabs(xlsx_of('<row r="4"><c r="C4"><v>11</v></c></row>'))[0].rows

    assert (row.number, row.cells) == (4, ["", "", "11"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n,,\n", "empty"),
        (b"%PDF-1.7", "not a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\x01\x02\x03", "not a spreadsheet"),
        (b'name\n"Ann\nBob\n', "Row 2 opens a quotation mark"),
        (b'[{"name": ', "not valid JSON"),
        (b'{"name": "Ann"}', "list of objects"),
        (PLAIN.encode("utf-16")[:-1], "damaged"),
        (PLAIN.encode("utf-16-be"), "unknown encoding"),
        (xlsx_of("")[:-40], "damaged"),
        (zipped({"word/document.xml": "<w/>"}), "not a spreadsheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_tabs(data)


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused(name):
    make, cause = OVERSIZED[name]

    with pytest.raises(Refusal, match=cause):
        read_file(make(), Choices(Kind.ROSTER), date(2025, 6, 1))
