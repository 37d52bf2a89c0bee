"""A roster's rows: players, pairs or teams."""

import re
from dataclasses import replace

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.cells import Fault, FileRow, quoted
from leagues.files.reading.layout import Layout
from leagues.files.reading.records import (
    OVERFLOW,
    BadRow,
    Contents,
    Person,
    RosterRecord,
    checked_name,
    counting_number,
)

_EMAIL = re.compile(r"[^@\s,;<>]{1,64}@[^@\s,;<>]{1,160}\.[^@\s,;<>.]{2,24}")
_LIST_MARK = re.compile(r"(\d{1,4}[.)]|[•*]) ")
_NOTHING = {"-", "–", "—", "n/a", "na", "none", "?"}
_LONGEST_PHONE = 40


def read_roster(layout: Layout) -> Contents:
    contents = Contents()
    # Where a team's players each have a row, its record grows as they are met.
    teams: dict[str, int] = {}
    for row in layout.rows:
        if layout.is_furniture(row):
            contents.pass_over(row.number, "headings or sums")
            continue
        try:
            record = _record(layout, row)
        except BadRow as why:
            contents.faults.append(Fault(row.number, str(why)))
            continue
        if record is None:
            contents.pass_over(row.number, "no name")
        elif record.team and not layout.numbered("player") and name_key(record.team) in teams:
            place = teams[name_key(record.team)]
            first = contents.roster[place]
            contents.roster[place] = replace(first, people=first.people + record.people)
        else:
            teams[name_key(record.team)] = len(contents.roster)
            contents.roster.append(record)
    return contents


def _record(layout: Layout, row: FileRow) -> RosterRecord | None:
    if layout.overflows(row):
        raise BadRow(OVERFLOW)
    team = checked_name(layout.cell(row, "team"))
    people = []
    for place, name in enumerate(_names(layout, row), start=1):
        email = _contact(layout, row, "email", place)
        if email and not _EMAIL.fullmatch(email):
            raise BadRow(f"{quoted(email)} is not an email address.")
        phone = checked_name(_contact(layout, row, "phone", place), _LONGEST_PHONE)
        if name:
            people.append(Person(name, email, phone))
        elif email and not team:
            raise BadRow(f"{quoted(email)} has no name beside it.")
    if not team and not people:
        return None
    seed = layout.cell(row, "seed")
    return RosterRecord(
        row.number,
        team,
        tuple(people),
        division=checked_name(layout.cell(row, "division")),
        seed=None if seed.lower() in _NOTHING else counting_number(seed, "seed"),
    )


def _names(layout: Layout, row: FileRow) -> list[str]:
    if columns := layout.numbered("player"):
        return [row.at(column) for column in columns]
    if "first name" in layout.columns or "last name" in layout.columns:
        first = layout.cell(row, "first name") or layout.cell(row, "name")
        last = layout.cell(row, "last name")
        if "name" not in layout.columns or "first name" not in layout.columns:
            return [f"{first} {last}".strip()]
        return [layout.cell(row, "name") or f"{first} {last}".strip()]
    name = layout.cell(row, "name") or layout.cell(row, "players")
    if layout.header is None and (mark := _LIST_MARK.match(name)):
        name = name[mark.end() :]
    return (
        split_side(name) if "players" in layout.columns and "name" not in layout.columns else [name]
    )


def _contact(layout: Layout, row: FileRow, way: str, place: int) -> str:
    text = layout.cell(row, f"{way} {place}") or (layout.cell(row, way) if place == 1 else "")
    return "" if text.lower() in _NOTHING else text.removeprefix("mailto:")
