"""From a file's bytes to its records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from leagues.files.reading.accounting import Cells, notes_of_what_is_left_out
from leagues.files.reading.choices import Choices, Kind, Rows, read_answers
from leagues.files.reading.dated_rows import DatedRows
from leagues.files.reading.finding import find_layout, with_meanings
from leagues.files.reading.game_rows import GamesReader
from leagues.files.reading.joining import ROWS_QUESTION, rows_by_the_sheet
from leagues.files.reading.layout import Layout, Shape
from leagues.files.reading.records import Contents, named
from leagues.files.reading.remembering import Answers, column_meanings, recall
from leagues.files.reading.roster_rows import read_roster
from leagues.files.reading.tabs import FileRow, Tab, check_limits, read_tabs
from leagues.files.reading.total_rows import read_grid, read_night_rows
from scoring.engine import Refusal
from scoring.engine.wording import quoted

_FIRST_ROWS = 4


@dataclass(frozen=True)
class Reading:
    tab: Tab
    sheets: list[str]
    hidden_sheets: list[str]
    # The other sheets that could as well have been meant, when none was chosen.
    other_sheets: list[str]
    layout: Layout
    contents: Contents
    # For the import to keep. Empty if the person had nothing to say about the columns.
    answers: dict[str, Any]

    @property
    def first_rows(self) -> Sequence[FileRow]:
        """The headings and the first rows under them."""
        header, rows = self.layout.header, self.layout.rows
        return [*([header] if header else []), *rows[:_FIRST_ROWS]]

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
        return found + [text for text, answer in self.contents.questions.values() if not answer]

    @property
    def notes(self) -> list[str]:
        """What was assumed, and all that was left out."""
        return [*self._notes_of_the_file(), *notes_of_what_is_left_out(self.layout, self.contents)]

    def _notes_of_the_file(self) -> Iterator[str]:
        if self.tab.encoding == "cp1252":
            yield "The file was read as Windows-1252: check any accents."
        if year := self.contents.assumed_year:
            yield f"Dates without a year are taken to begin in {year}."
        yield from self.contents.notes
        others = [name for name in self.sheets if name != self.tab.name]
        for why, names in (("one is imported at a time", others), ("hidden", self.hidden_sheets)):
            if names:
                yield f"Not read ({why}): {named('sheet', list(map(quoted, names)))}."


def read_file(
    data: bytes, choices: Choices, today: date, remembered: Sequence[Answers] = ()
) -> Reading:
    """Refuses a file that is not a table. Faults in its columns or rows are in the result."""
    every = read_tabs(data)
    tabs, hidden = [t for t in every if not t.hidden], [t.name for t in every if t.hidden]
    tab, *others = _likeliest(tabs, choices, remembered)
    found = find_layout(tab, choices.kind)
    check_limits(rows=len(found.rows))
    layout, earlier = recall(tab, found, remembered) or (found, None)
    recalled = layout.header, layout.meanings
    if choices.headings not in {None, layout.header.number if layout.header else 0}:
        layout = find_layout(tab, choices.kind, choices.headings)
    layout = with_meanings(layout, choices.meanings)
    given = read_answers(vars(earlier)) if earlier and earlier.given_here else {}
    given |= read_answers(vars(choices))
    contents = Contents()
    if not layout.fault:
        layout, contents = _read_rows(tab, layout, replace(choices, **given), today)
    check_limits(rows=len(contents.results))
    used = layout.header, layout.meanings
    is_corrected = bool(found.fault) or used != (found.header, found.meanings)
    if earlier and is_corrected and used == recalled:
        contents.notes.append("The columns are read as they were set for an earlier file.")
    elif layout.header is None and len(layout.columns) > 1:
        meanings = ", ".join(filter(None, layout.meanings))
        contents.notes.append(f"There are no headings. The columns are read as: {meanings}.")
    answers = {}
    if is_corrected or earlier or given:
        answers = Answers(
            kind=choices.kind,
            has_headings=layout.header is not None,
            columns=column_meanings(layout),
            **given,
        ).model_dump(mode="json", exclude_defaults=True)
    names = [one.name for one in tabs]
    return Reading(tab, names, hidden, [one.name for one in others], layout, contents, answers)


def _read_rows(tab: Tab, layout: Layout, choices: Choices, today: date) -> tuple[Layout, Contents]:
    """The rows can show that the layout is `paired`."""
    cells = Cells(layout, choices, today)
    if layout.shape is Shape.ROSTER:
        read_roster(cells)
    elif "week" in layout.columns and layout.shape is Shape.GRID:
        read_grid(cells)
    else:
        y = len(tab.rows) - len(layout.below) - len(layout.rows) - bool(layout.header)
        dated = DatedRows(cells, tab.rows[y - 1] if y else None)
        if layout.could_be_paired and dated.rows:
            rows = choices.rows or rows_by_the_sheet(dated)
            cells.contents.ask("rows", ROWS_QUESTION, rows)
            if rows is None:
                return layout, cells.contents
            if rows is Rows.GAMES:
                cells.layout = layout = replace(layout, paired=True)
                cells.contents.notes.append("Each two rows are read as one game.")
        if layout.shape is Shape.GRID:
            read_night_rows(dated)
        else:
            GamesReader(dated).read()
    return layout, cells.account_for(tab)


def _likeliest(tabs: list[Tab], choices: Choices, remembered: Sequence[Answers]) -> list[Tab]:
    if choices.sheet:
        if chosen := [tab for tab in tabs if tab.name.casefold() == choices.sheet.casefold()]:
            return chosen[:1]
        names = ", ".join(quoted(tab.name) for tab in tabs if tab.name) or "none"
        raise Refusal(f"There is no sheet {quoted(choices.sheet)}. The file has {names}.")
    if len(tabs) == 1:
        return tabs
    usable = []
    for tab in tabs:
        found = find_layout(tab, choices.kind)
        layout, earlier = recall(tab, found, remembered) or (found, None)
        if not layout.fault:
            usable.append((tab, bool(earlier or (layout.header and layout.rows))))
    headed = [tab for tab, has_headings in usable if has_headings]
    titles = {"roster", "players"} if choices.kind is Kind.ROSTER else {"results"}
    named = [tab for tab in headed if tab.name.lower() in titles]
    return named[:1] or headed or [tab for tab, _ in usable] or tabs[:1]
