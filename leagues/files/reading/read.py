"""From a file's bytes to its records."""

from dataclasses import dataclass, replace
from datetime import date

from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.layout import Layout, find_layout
from leagues.files.reading.records import Contents
from leagues.files.reading.rows import read_rows
from leagues.files.reading.tabs import PREAMBLE_ROWS, Tab, check_limits, read_tabs
from scoring.engine import Refusal
from scoring.engine.wording import quoted


@dataclass(frozen=True)
class Reading:
    tab: Tab
    sheets: list[str]
    # The other sheets that could as well have been meant, when none was chosen.
    other_sheets: list[str]
    layout: Layout
    contents: Contents

    @property
    def objections(self) -> list[str]:
        """What must be settled about the file as a whole. Its rows' faults are in `contents`."""
        if self.layout.fault:
            return [self.layout.fault]
        found = []
        if self.other_sheets:
            sheets = ", ".join(f"“{name}”" for name in (self.tab.name, *self.other_sheets))
            found.append(f"Several sheets could be meant: {sheets}. Choose one.")
        if text := self.contents.ambiguous_date:
            found.append(f"In “{text}” the day and month cannot be told apart. Say which is first.")
        return found

    @property
    def notes(self) -> list[str]:
        """What was assumed, and all that was left out."""
        notes = []
        if self.tab.encoding == "cp1252":
            notes.append("The file was read as Windows-1252: check any accents.")
        if year := self.contents.assumed_year:
            notes.append(f"Dates without a year are taken to begin in {year}.")
        for reason, rows in self.contents.passed_over.items():
            more = f" and {len(rows) - 8:,} more" if len(rows) > 8 else ""
            listed = ", ".join(map(str, rows[:8]))
            notes.append(f"Passed over ({reason}): row{'s' * (len(rows) > 1)} {listed}{more}.")
        return notes


def read_file(data: bytes, choices: Choices, today: date) -> Reading:
    """Refuses a file that is not a table. Faults in its columns or rows are in the result."""
    tabs = read_tabs(data)
    tab, *other_sheets = _likeliest(tabs, choices)
    layout = find_layout(tab, choices)
    wanted = replace(layout, rows=[r for r in layout.rows if r.number not in choices.left_out])
    contents = Contents() if layout.fault else read_rows(wanted, choices, today)
    first = layout.header or layout.rows[0]
    for row in tab.rows[:PREAMBLE_ROWS]:
        if row.number < first.number:
            contents.pass_over(row.number, "above the table")
    check_limits(rows=len(contents.results))
    return Reading(tab, [t.name for t in tabs], [t.name for t in other_sheets], layout, contents)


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
