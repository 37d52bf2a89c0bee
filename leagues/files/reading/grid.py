"""The usual league sheet: teams down, weeks or dates across, points in the cells."""

from datetime import date

from leagues.files.reading.cells import Fault, FileRow, quoted
from leagues.files.reading.choices import Choices
from leagues.files.reading.dates import is_date, read_dates
from leagues.files.reading.headings import week_date, week_number
from leagues.files.reading.layout import Layout
from leagues.files.reading.numbers import whole_number
from leagues.files.reading.records import (
    OVERFLOW,
    BadRow,
    Contents,
    ResultRecord,
    Side,
    What,
    checked_name,
)

_DID_NOT_PLAY = {"", "-", "–", "—", "x", "bye", "dnp", "abs", "absent", "off", "n/a"}

# A column, and its date or else its week's number.
_Weeks = dict[int, date | int]


def read_grid(layout: Layout, choices: Choices, today: date) -> Contents:
    header, rows = layout.header, layout.rows
    assert header is not None
    columns = [x for x, meaning in enumerate(layout.meanings) if meaning == "week"]
    written = [week_date(header.at(x)) for x in columns]
    if rows and not any(written) and all(is_date(rows[0].at(x)) for x in columns):
        # "Week 1" with its date underneath.
        written, rows = [rows[0].at(x) for x in columns], rows[1:]
    dates = read_dates(written, order=choices.order, year=choices.year, today=today)
    contents = Contents(ambiguous_date=dates.ambiguous, assumed_year=dates.assumed_year)
    contents.faults += [Fault(header.number, why) for why in dates.problems.values()]
    weeks: _Weeks = {}
    for place, (x, text) in enumerate(zip(columns, written, strict=True), start=1):
        week = dates.found.get(text) or week_number(header.at(x)) or place
        if week in weeks.values() and not dates.problems:
            twice = f"{quoted(header.at(x))} is the same night as an earlier column."
            contents.faults.append(Fault(header.number, twice))
        weeks[x] = week
    for row in rows:
        if layout.is_furniture(row):
            contents.pass_over(row.number, "headings or sums")
            continue
        try:
            records = _totals(layout, header, row, weeks)
        except BadRow as why:
            contents.faults.append(Fault(row.number, str(why)))
            continue
        contents.results += records
        if not records:
            contents.pass_over(row.number, "no points")
    return contents


def _totals(layout: Layout, header: FileRow, row: FileRow, weeks: _Weeks) -> list[ResultRecord]:
    if layout.overflows(row):
        raise BadRow(OVERFLOW)
    points = {}
    for x in weeks:
        if (text := row.at(x)).lower() in _DID_NOT_PLAY:
            continue
        if (number := whole_number(text)) is None:
            raise BadRow(f"{quoted(text)} under {quoted(header.at(x))} is not a whole number.")
        points[x] = number
    name, total = layout.cell(row, "name"), layout.cell(row, "total")
    if points and not name:
        raise BadRow("It has points but no name.")
    if total.lower() not in _DID_NOT_PLAY and whole_number(total) != sum(points.values()):
        raise BadRow(
            f"The weeks of {quoted(name)} add up to {sum(points.values())}, "
            f"but its total is {quoted(total)}."
        )
    return [
        ResultRecord(
            row.number,
            What.NIGHT_TOTAL,
            (Side(name, score=number),),
            night=week if isinstance(week := weeks[x], date) else None,
            round="" if isinstance(week, date) else str(week),
            division=checked_name(layout.cell(row, "division")),
        )
        for x, number in points.items()
    ]
