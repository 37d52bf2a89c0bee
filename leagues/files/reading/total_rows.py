"""Turns each team's totals into records: weeks across the top, or a row for each night."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.accounting import Cells, named_rows
from leagues.files.reading.choices import Zeros
from leagues.files.reading.dated_rows import DatedRows
from leagues.files.reading.headings import week_date, week_number
from leagues.files.reading.records import BadRow, ResultRecord, Side, What, checked_name, named
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import ABSENT, is_date, is_error, whole_number
from scoring.engine.wording import quoted

# A night's date, or else its week's number.
_When = tuple[date | None, str]


class _Totals(NamedTuple):
    row: FileRow
    name: str
    division: str
    points: dict[_When, int]


def read_grid(cells: Cells) -> None:
    """Teams down, weeks or dates across, and points in the cells."""
    layout, contents = cells.layout, cells.contents
    weeks, rows = _weeks(cells)
    found = []
    for row in cells.data_rows(rows):
        with contents.noting_faults(row.number):
            layout.check_width(row)
            points = {
                when: n for x, when in weeks.items() if (n := _points(cells, row, x)) is not None
            }
            totals = _totals(cells, row, points)
            _check_sum(cells, totals)
            found.append(totals)
    unplayed = []
    for x, when in reversed(weeks.items()):
        if any(totals.points.get(when) for totals in found):
            break
        if [totals.points.pop(when) for totals in found if when in totals.points]:
            unplayed.append(layout.label(x))
    if unplayed:
        columns = named("column", unplayed[::-1])
        contents.notes.append(f"Not used (nothing but zeros, so not played yet): {columns}.")
    _add_records(cells, found)


def read_night_rows(dated: DatedRows) -> None:
    """A night in each row, with a name and its total, or a total under each team's name."""
    cells, layout, found = dated.cells, dated.cells.layout, []
    for one in dated.rows:
        with cells.contents.noting_faults(one.row.number):
            layout.check_width(one.row)
            points = {x: _points(cells, one.row, x) for x in layout.each("total", "team total")}
            given = {x: n for x, n in points.items() if n is not None}
            night, round_ = dated.when(one)
            if given and not night and not round_.isdigit():
                raise BadRow("It has no date, and no week's number.")
            when = night, "" if night else round_
            if "total" in layout.columns or not given:
                own = {when: sum(given.values())} if given else {}
                found.append(_totals(cells, one.row, own))
            elif any(given.values()):
                found += (_Totals(one.row, layout.heading(x), "", {when: given[x]}) for x in given)
    _add_records(cells, found)


def _weeks(cells: Cells) -> tuple[dict[int, _When], Sequence[FileRow]]:
    """Each column's night, and the rows of totals."""
    layout, contents, rows = cells.layout, cells.contents, cells.layout.rows
    columns = layout.each("week")
    written = [week_date(layout.heading(x)) for x in columns]
    if rows and not any(written) and all(is_date(rows[0].at(x)) for x in columns):
        # "Week 1" with its date underneath.
        contents.pass_over(rows[0].number, "the weeks' dates")
        written, rows = [rows[0].at(x) for x in columns], rows[1:]
    dates = cells.read_dates(written)
    top = (layout.header or layout.rows[0]).number
    contents.faults += [(top, why) for why in dates.problems.values()]
    weeks: dict[int, _When] = {}
    for place, (x, text) in enumerate(zip(columns, written, strict=True), start=1):
        night = dates.found.get(text)
        when = night, "" if night else str(week_number(layout.heading(x)) or place)
        if when in weeks.values() and not dates.problems:
            twice = f"{quoted(layout.heading(x))} is the same night as an earlier column."
            contents.faults.append((top, twice))
        weeks[x] = when
    return weeks, rows


def _points(cells: Cells, row: FileRow, column: int) -> int | None:
    if (text := cells.at(row, column)).lower() in ABSENT:
        return None
    if (number := whole_number(text)) is None:
        raise BadRow(
            f"{quoted(text)} in column {cells.layout.label(column)} is not a whole number."
        )
    return number


def _totals(cells: Cells, row: FileRow, points: dict[_When, int]) -> _Totals:
    name = f"{cells.get(row, 'name')} {cells.get(row, 'last name')}".strip()
    name = " & ".join(filter(None, [name, cells.get(row, "partner")]))
    if any(points.values()) and not name:
        raise BadRow("It has points but no name.")
    return _Totals(row, name, checked_name(cells.get(row, "division")), points if name else {})


def _check_sum(cells: Cells, totals: _Totals) -> None:
    total, added = _worked_out(cells, totals.row, "total"), sum(totals.points.values())
    if total.lower() not in ABSENT and whole_number(total) != added:
        raise BadRow(
            f"The weeks of {quoted(totals.name)} add up to {added}, "
            f"but its total is {quoted(total)}."
        )


def _worked_out(cells: Cells, row: FileRow, meaning: str) -> str:
    """A cell that only checks the others. An error there, as in an average of nothing, is noted."""
    return "" if is_error(cells.layout.text(row, meaning)) else cells.get(row, meaning)


def _add_records(cells: Cells, found: list[_Totals]) -> None:
    contents, choices = cells.contents, cells.choices
    seen: dict[tuple[frozenset[str], _When], _Totals] = {}
    unsettled, missed = [], []
    for totals in found:
        number, points = totals.row.number, totals.points
        zeros = _zeros_by_the_sheet(cells, totals)
        if zeros is None and 0 in points.values():
            unsettled.append(number)
        if (zeros or choices.zeros) is Zeros.MISSED and 0 in points.values():
            missed.append(number)
            points = {when: n for when, n in points.items() if n}
        who = frozenset(map(name_key, split_side(totals.name)))
        earlier = [seen[who, w] for w in points if seen.setdefault((who, w), totals) is not totals]
        if not points and not (totals.name and "team total" in cells.layout.columns):
            contents.pass_over(number, "no points")
        elif earlier:
            first = earlier[0].row.number
            why = f"{quoted(totals.name)} already has a total for the same night, in row {first}."
            contents.faults.append((number, why))
        else:
            contents.results += (
                ResultRecord(
                    number,
                    What.NIGHT_TOTAL,
                    (Side(totals.name, score=n),),
                    night,
                    round=week,
                    division=totals.division,
                )
                for (night, week), n in points.items()
            )
    if unsettled:
        text = f"Is a 0 a missed night, or a score? There is one in {named_rows(unsettled)}."
        contents.ask("zeros", text, choices.zeros)
    if missed:
        contents.notes.append(f"A 0 is read as a missed night in {named_rows(missed)}.")


def _zeros_by_the_sheet(cells: Cells, totals: _Totals) -> Zeros | None:
    """What a row's zeros are, if its count of nights or its average fits only one reading."""
    points = list(totals.points.values())
    counts = {Zeros.MISSED: len(points) - points.count(0), Zeros.SCORED: len(points)}
    nights = whole_number(_worked_out(cells, totals.row, "nights played"))
    average = _worked_out(cells, totals.row, "average").replace(",", ".")
    fitting = [zeros for zeros, count in counts.items() if count == nights]
    if not fitting and average.removeprefix("-").replace(".", "", 1).isdecimal():
        # It may have been rounded or cut short.
        margin = 10.0 ** -min(len(average.partition(".")[2]), 6)
        fitting = [
            zeros
            for zeros, count in counts.items()
            if abs(sum(points) / (count or 1) - float(average)) < margin
        ]
    return fitting[0] if len(fitting) == 1 else None
