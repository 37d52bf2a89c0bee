"""Keeps track of the cells that went into records, so that all the others can be named."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

from leagues.files.reading.choices import Choices
from leagues.files.reading.layout import Layout
from leagues.files.reading.records import BadRow, Contents
from leagues.files.reading.tabs import FileRow, Tab, column_letter
from leagues.files.reading.values import Dates, is_error, read_dates
from scoring.engine.wording import quoted

LEFT_OUT = "left out on request"
_UNREAD = "nothing in it could be used"
_RUNS_NAMED = 40


class Cells:
    """Records are made only of text that is taken through this."""

    def __init__(self, layout: Layout, choices: Choices, today: date) -> None:
        self.layout, self.choices, self.today = layout, choices, today
        self.contents = Contents()
        # For each row, a bit for each column.
        self._taken: defaultdict[int, int] = defaultdict(int)

    def at(self, row: FileRow, column: int | None) -> str:
        if column is None or not (text := row.at(column)):
            return ""
        if is_error(text):
            cell = f"{column_letter(column)}{row.number}"
            raise BadRow(f"Cell {cell} shows {quoted(text)}, a spreadsheet's error. Mend it.")
        self._taken[row.number] |= 1 << column
        return text

    def get(self, row: FileRow, meaning: str) -> str:
        return self.at(row, self.layout.columns.get(meaning))

    def read_dates(self, texts: Iterable[str]) -> Dates:
        choices, contents = self.choices, self.contents
        dates = read_dates(texts, order=choices.order, year=choices.year, today=self.today)
        contents.ambiguous_date, contents.assumed_year = dates.ambiguous, dates.assumed_year
        return dates

    def data_rows(self, rows: Iterable[FileRow]) -> Iterator[FileRow]:
        for row in rows:
            if row.number in self.choices.left_out:
                self.contents.pass_over(row.number, LEFT_OUT)
            elif self.layout.is_heading_or_sum(row):
                self.contents.pass_over(row.number, "headings or sums")
            else:
                yield row

    def account_for(self, tab: Tab) -> Contents:
        """Add every row that no record or message has, and every cell that was not taken."""
        layout, contents = self.layout, self.contents
        recorded = {record.row for record in contents.results} | contents.joined.keys()
        recorded.update(record.row for record in contents.roster)
        named = {row for rows in contents.passed_over.values() for row in rows}
        named.update(row for row, _ in contents.faults)
        for row in layout.rows:
            if row.number in recorded:
                taken = self._taken[row.number]
                for x, cell in enumerate(row.cells):
                    if cell and not taken >> x & 1 and row.at(x):
                        contents.unused_cells.setdefault(x, []).append(row.number)
        top = (layout.header or layout.rows[0]).number
        below = layout.below[0].number if layout.below else None
        for number, _ in tab.rows:
            if number in recorded or number in named or (layout.header and number == top):
                continue
            if below is not None and number >= below:
                contents.pass_over(number, "another table")
            else:
                contents.pass_over(number, "above the table" if number < top else _UNREAD)
        return contents


def notes_of_what_is_left_out(layout: Layout, contents: Contents) -> Iterator[str]:
    for reason, rows in contents.passed_over.items():
        yield f"Passed over ({reason}): {named_rows(rows)}."
    if contents.joined:
        yield f"Read with an earlier row of the same game or team: {named_rows(contents.joined)}."
    by_reason = defaultdict(list)
    for x, rows in sorted(contents.unused_cells.items()):
        meaning = layout.meanings[x] if x < len(layout.meanings) else ""
        if meaning:
            cells = f"column {layout.label(x)} in {named_rows(rows)}"
            yield f"Not used (no “{meaning}” could be taken from it): {cells}."
            continue
        heading = layout.heading(x).lower()
        twice = heading and any(
            layout.heading(y).lower() == heading for y in layout.columns.values()
        )
        by_reason["the heading is there twice" if twice else "no meaning given"].append(x)
    for reason, columns in by_reason.items():
        labels = ", ".join(map(layout.label, columns))
        yield f"Not used ({reason}): column{'s' * (len(columns) > 1)} {labels}."


def named_rows(numbers: Iterable[int]) -> str:
    """As in "rows 2, 6–9"."""
    rows = sorted(set(numbers))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(rows), lambda at: at[1] - at[0])]
    rest = sum(map(len, runs[_RUNS_NAMED:]))
    text = ", ".join(map(_run, runs[:_RUNS_NAMED])) + (f" and {rest:,} more" if rest else "")
    return f"row{'s' * (len(rows) > 1)} {text}"


def _run(rows: Sequence[int]) -> str:
    return f"{rows[0]}–{rows[-1]}" if len(rows) > 2 else ", ".join(map(str, rows))
