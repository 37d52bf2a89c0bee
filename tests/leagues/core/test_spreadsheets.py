import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from leagues.core.spreadsheets import Sheet, guard, to_csv, to_json, to_xlsx, unguard

SHEET = Sheet(
    "Results",
    ("date", "side_1", "score_1"),
    [(date(2025, 1, 7), "=1+1", -3), (None, "José, Jr.", 11)],
)


def workbook(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def test_csv_has_a_bom_and_guards_text_but_not_numbers():
    assert to_csv(SHEET).decode() == (
        '\ufeffDate,Side 1,Score 1\r\n2025-01-07,\'=1+1,-3\r\n,"José, Jr.",11\r\n'
    )


def test_json_is_keyed_by_column():
    assert json.loads(to_json(SHEET)) == [
        {"date": "2025-01-07", "side_1": "=1+1", "score_1": -3},
        {"date": None, "side_1": "José, Jr.", "score_1": 11},
    ]


def test_json_of_no_rows_is_an_empty_list():
    assert json.loads(to_json(Sheet("Empty", ("name",), []))) == []


def test_xlsx_keeps_dates_text_and_numbers_apart():
    assert workbook(to_xlsx(SHEET)).get_sheet_by_name("Results").to_python() == [
        ["Date", "Side 1", "Score 1"],
        [date(2025, 1, 7), "=1+1", -3],
        ["", "José, Jr.", 11],
    ]


@pytest.mark.parametrize(
    "name", ["{=1+1}", "<b>Al</b>", "<r>Al</r>", "_x0041_", "007", "mailto:al", "@al", "'-"]
)
def test_xlsx_text_stays_text(name):
    book = workbook(to_xlsx(Sheet("Roster", ("name",), [(name,)])))

    assert book.get_sheet_by_index(0).to_python()[1] == [name]


def test_titles_that_excel_would_refuse_become_tab_names():
    titles = ["A/B: 'cup'", "x" * 40, "X" * 40, "?"]

    book = workbook(to_xlsx(*(Sheet(title, ("name",), []) for title in titles)))

    assert book.sheet_names == ["A B   cup", "x" * 31, "X" * 29 + " 2", "Sheet"]


@given(st.text(alphabet="'=+-@a\t"))
def test_guarding_can_always_be_reversed(text):
    assert not guard(text).startswith(("=", "+", "-", "@", "\t"))
    assert unguard(guard(text)) == text
