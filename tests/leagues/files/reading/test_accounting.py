"""Whatever a file holds is in a record, or named with the reason."""

import io
import re
from random import Random

import pytest
import xlsxwriter

from leagues.files.reading.tabs import column_letter
from scoring.engine import Refusal
from tests.leagues.files.reading.reading import SHEETS, asked, read, told
from tests.leagues.files.reading.workbooks import ods_of, ods_row, xlsx_of

GRID = [["Team", "Wk 1", "Wk 2"], ["Aces", 40, 41], ["Kings", 3, 4]]
STRAYS = ["Total", "Week 2", "2026-02-03", "#REF!", "Zed", "12", "11-7", "bye", "Date", "-", "W"]


def workbook(fill):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        tab = book.add_worksheet("Season")
        for y, row in enumerate(GRID):
            tab.write_row(y, 0, row)
        fill(book, tab)
    return out.getvalue()


def test_an_error_in_a_workbook_stops_its_row():
    xlsx = workbook(lambda book, tab: tab.write_formula("B2", "=Gone!A1", None, "#REF!"))
    error = (
        '<table:table-cell office:value-type="string" office:string-value="" '
        'calcext:value-type="error"><text:p>#REF!</text:p></table:table-cell></table:table-row>'
    )
    ods = ods_of(ods_row(*GRID[0]) + ods_row("Aces").replace("</table:table-row>", error))

    for data in (xlsx, ods, "Team,Wk 1,Wk 2\nAces,#REF!,41"):
        assert asked(read(data)) == "Row 2: Cell B2 shows “#REF!”, a spreadsheet's error. Mend it."


def test_other_sheets_are_named():
    def more(book, tab):
        book.add_worksheet("Money").write("A1", "Kitty")
        book.add_worksheet("Old").hide()

    assert read(workbook(more)).notes == [
        "Not read (one is imported at a time): sheet “Money”.",
        "Not read (hidden): sheet “Old”.",
    ]


@pytest.mark.parametrize(
    "data",
    [
        workbook(lambda book, tab: tab.write("Z1048576", "x")),
        ods_of(ods_row("x", columns=26, rows=1_048_576)),
    ],
    ids=["xlsx", "ods"],
)
def test_a_far_cell_is_named_before_any_memory_is_spent_on_it(data):
    with pytest.raises(Refusal, match="column Z and row 1048576"):
        read(data)


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    rows = '<row r="1"><c r="A1" t="str"><v>Ann</v></c></row>'

    assert told(xlsx_of(f'{rows}<row r="1048576"><c r="Z1048576" s="0"/></row>'), "roster") == [
        "Ann"
    ]


@pytest.mark.parametrize(
    ("kind", "text", "note"),
    [
        ("roster", "Name,Phone,Phone\nAnn,1,2", "(the heading is there twice): column C (“Phone”)"),
        ("roster", "Name,Phone,Phone 2\nAnn,1,2", "column C (“Phone 2”) in row 2"),
        ("roster", "Name,,Paid\nAnn,x,y", "(no meaning given): columns B, C (“Paid”)"),
        ("roster", "Name,Paid\nAnn,5\n\nPrizes\nFirst,Amount\nBo,9", "(another table): rows 4–6"),
        ("results", "Team,Wk 1,Avg\nAces,4,#DIV/0!", "column C (“Avg”) in row 2"),
        ("results", "Team,Wk 1,Wk 2\nA,4,0\nB,5,0", "not played yet): column C (“Wk 2”)"),
        ("results", "Team,Wk 1\nA,4\n\nTeam,Wk 2\nA,5", "(another table): rows 4, 5"),
        (
            "results",
            "Home,Away,Score\nA,B,11-7\nTeam,Won,Lost\nA,1,0",
            "(another table): rows 3, 4",
        ),
    ],
)
def test_what_is_left_out_is_named(kind, text, note):
    reading = read(text, kind)

    assert asked(reading) == ""
    assert note in "\n".join(reading.notes)


def test_a_table_further_down_can_be_chosen_by_its_headings():
    assert told("Team,Wk 1\nA,4\n\nTeam,Wk 2\nA,5", headings=4) == ["week 2 night total: A 5"]


def test_a_row_that_is_left_out_still_dates_the_rows_below():
    text = "Date,Home,Away,Score\n2026-01-06,A,B,11-7\n2026-01-13,A,C,?!\n,B,D,11-2"

    assert told(text, left_out={3})[1] == "01-13 game: B 11, D 2"


def is_roster(path):
    return path.stem.startswith(("division", "no-heading", "second", "team"))


def untidy(chance, path):
    """A club's sheet after a few of the things that people do to one."""
    rows = [line.split(",") for line in path.read_text().splitlines()]
    for _ in range(chance.randint(1, 4)):
        y, stray = chance.randrange(len(rows)), chance.choice(STRAYS)
        match chance.randrange(6):
            case 0:
                rows.insert(y + chance.randrange(2), [""] * chance.randrange(3) + [stray])
            case 1:
                rows[y][chance.randrange(len(rows[y]))] = chance.choice([stray, ""])
            case 2:
                rows.insert(y, [""])
            case 3:
                rows.append(list(rows[y]))
            case 4:
                rows += [[""], *([str(cell) for cell in row] for row in GRID)]
            case 5:
                rows[y] += [""] * chance.randrange(2) + [stray]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def rows_in(notes):
    runs = re.findall(r"(\d+)(?:–(\d+))?", " ".join(re.findall(r": rows? (.*)", notes)))
    return {n for first, last in runs for n in range(int(first), int(last or first) + 1)}


@pytest.mark.parametrize("count", [25, pytest.param(500, marks=pytest.mark.soak)])
@pytest.mark.parametrize("path", sorted(SHEETS.iterdir()), ids=lambda path: path.stem)
def test_every_row_of_an_untidy_sheet_is_read_or_named(path, count):
    for seed in range(count):
        rows = untidy(Random(seed), path)
        reading = read("\n".join(map(",".join, rows)), "roster" if is_roster(path) else "results")
        layout, contents, notes = reading.layout, reading.contents, "\n".join(reading.notes)
        if layout.fault:
            continue
        recorded = {record.row for record in (*contents.results, *contents.roster)}
        named = rows_in(notes) | {row for row, _ in contents.faults}
        heading = {layout.header.number} if layout.header else set()
        filled = {number for number, row in enumerate(rows, start=1) if any(row)}
        assert recorded | named | heading == filled, (seed, rows)
        for x in {x for n in recorded for x, cell in enumerate(rows[n - 1]) if cell}:
            is_named = re.search(rf"^Not used.*(columns?|,) {column_letter(x)}\b", notes, re.M)
            assert layout.meanings[x] or is_named, (seed, rows)
