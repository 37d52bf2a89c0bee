"""From a file's bytes to its records."""

from dataclasses import dataclass, replace
from datetime import date

from leagues.files.reading import limits
from leagues.files.reading.cells import Tab, quoted
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.games import read_games
from leagues.files.reading.grid import read_grid
from leagues.files.reading.layout import Layout, Shape, find_layout
from leagues.files.reading.records import Contents
from leagues.files.reading.roster import read_roster
from leagues.files.reading.text import read_text
from leagues.files.reading.workbooks import OLD_OFFICE, ZIP, read_workbook
from scoring.engine import Refusal


@dataclass(frozen=True)
class Reading:
    tab: Tab
    sheets: list[str]
    # The other sheets that could as well have been meant, when none was chosen.
    rivals: list[str]
    layout: Layout
    contents: Contents


def read_file(data: bytes, choices: Choices, today: date) -> Reading:
    """Refuses what is not a table. What is wrong within one is left in the reading."""
    tabs = read_tabs(data)
    tab, *rivals = _likeliest(tabs, choices)
    layout = find_layout(tab, choices)
    wanted = replace(layout, rows=[r for r in layout.rows if r.number not in choices.left_out])
    if layout.fault:
        contents = Contents()
    elif layout.shape is Shape.ROSTER:
        contents = read_roster(wanted)
    elif layout.shape is Shape.GRID:
        contents = read_grid(wanted, choices, today)
    else:
        contents = read_games(wanted, choices, today)
    first = layout.header or layout.rows[0]
    for row in tab.rows[: limits.PREAMBLE_ROWS]:
        if row.number < first.number:
            contents.pass_over(row.number, "above the table")
    limits.check_rows(len(contents.results), preamble=0)
    return Reading(tab, [t.name for t in tabs], [t.name for t in rivals], layout, contents)


def _likeliest(tabs: list[Tab], choices: Choices) -> list[Tab]:
    if choices.sheet:
        if chosen := [tab for tab in tabs if tab.name.casefold() == choices.sheet.casefold()]:
            return chosen[:1]
        names = ", ".join(quoted(tab.name) for tab in tabs if tab.name) or "none"
        raise Refusal(f"There is no sheet {quoted(choices.sheet)}. The file has {names}.")
    if len(tabs) == 1:
        return tabs
    layouts = [(tab, find_layout(tab, Choices(choices.kind))) for tab in tabs]
    usable = [(tab, layout) for tab, layout in layouts if not layout.fault]
    headed = [tab for tab, layout in usable if layout.header and layout.rows]
    titles = {"roster", "players"} if choices.kind is Kind.ROSTER else {"results"}
    named = [tab for tab in headed if tab.name.lower() in titles]
    return named[:1] or headed or [tab for tab, _ in usable] or tabs[:1]


def read_tabs(data: bytes) -> list[Tab]:
    """The tabs that have anything in them: at least one."""
    limits.check_size(len(data))
    tabs = read_workbook(data) if data.startswith((ZIP, OLD_OFFICE)) else [read_text(data)]
    if filled := [tab for tab in tabs if tab.rows]:
        return filled
    raise Refusal("The file is empty.")
