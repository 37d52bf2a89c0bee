"""The night and round of each row, which may be written once above several rows."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from leagues.files.reading.accounting import LEFT_OUT, Cells
from leagues.files.reading.headings import week_date
from leagues.files.reading.records import BadRow, round_of
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import both_scores

_WEEK_TITLE = re.compile(r"(?:week|wk|night|round) ?#?([0-9]{1,3})\b.*", re.IGNORECASE)
# The line under the headings of a Markdown table.
_RULE = re.compile(r"[-: ]{6,}")


class DatedRow(NamedTuple):
    row: FileRow
    # The night and the round, as the file writes them.
    night: str
    round: str


class DatedRows:
    def __init__(self, cells: Cells, above: FileRow | None) -> None:
        """`above` is the row over the headings, which may be the first block's title."""
        self.cells = cells
        # A row with something in each of these is a result, even that of a team called Total.
        sides = cells.layout.sides
        self._names: list[int | None] = [one.every[0] for one in sides] if sides[1:] else [None]
        self.left_out: list[DatedRow] = []
        self.rows = list(self._rows(above))
        self.dates = cells.read_dates(row.night for row in self.rows)

    def when(self, dated: DatedRow) -> tuple[date | None, str]:
        self.cells.get(dated.row, "date")
        self.cells.get(dated.row, "round")
        if dated.night in self.dates.problems:
            raise BadRow(self.dates.problems[dated.night])
        return self.dates.found.get(dated.night), dated.round and round_of(dated.round)

    def _rows(self, above: FileRow | None) -> Iterator[DatedRow]:
        layout, contents = self.cells.layout, self.cells.contents
        dates, rounds = layout.columns.get("date"), layout.columns.get("round")
        night = round_ = ""
        if above and any(map(self._title, layout.rows[:200])):
            night, round_ = self._title(above) or ("", "")
        for row in layout.rows:
            if title := self._title(row):
                night, round_ = title[0] or (night if dates is not None else ""), title[1]
                contents.pass_over(row.number, "a date or week for the rows below")
                continue
            written = row.at(dates)
            if self._is_remark(row):
                contents.pass_over(row.number, "headings, sums or a remark")
                continue
            if "record" in layout.columns:
                night = round_ = ""
            round_ = row.at(rounds) or ("" if written and rounds is not None else round_)
            night = written or night
            if row.number in self.cells.choices.left_out:
                contents.pass_over(row.number, LEFT_OUT)
                self.left_out.append(DatedRow(row, night, round_))
            else:
                yield DatedRow(row, night, round_)

    def _title(self, row: FileRow) -> tuple[str, str] | None:
        """The date and the week in a row that has one cell, such as "Week 3 (Jan 21)"."""
        if len(row.cells) - row.cells.count("") > 2:
            return None
        if len(filled := row.filled) != 1:
            return None
        week = _WEEK_TITLE.fullmatch(filled[0])
        # Alone in another column, 11-7 is a stray score.
        is_score = both_scores(filled[0]) and "/" not in filled[0]
        in_its_column = self.cells.layout.text(row, "date")
        night = week_date(filled[0]) if in_its_column or not is_score else ""
        return (night, week[1] if week else "") if night or week else None

    def _is_remark(self, row: FileRow) -> bool:
        layout = self.cells.layout
        if layout.repeats_headings(row) or _RULE.fullmatch("".join(row.cells)):
            return True
        if all(map(row.at, self._names)) or layout.text(row, "record"):
            return False
        lone = len(row.filled) == 1 and not any(map(row.at, layout.each("sides")))
        return lone or layout.is_heading_or_sum(row)
