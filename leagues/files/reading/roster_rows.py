"""Turns the rows of a roster into records."""

import re
from dataclasses import replace
from itertools import pairwise

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.accounting import Cells
from leagues.files.reading.records import (
    BadRow,
    Person,
    RosterRecord,
    checked_name,
    counting_number,
)
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import NOTHING
from scoring.engine.wording import quoted

_EMAIL = re.compile(r"[^@\s,;<>]{1,64}@[^@\s,;<>]{1,160}\.[^@\s,;<>.]{2,24}")
_LIST_MARK = re.compile(r"(\d{1,4}[.)]|[•*]) ")
_REMARK = re.compile(
    r".*:|# .*|(subs|substitutes|spares|reserves|waiting list)|division \w+|\w+ division"
    r"|(notes?|source|total):.*|((last )?updated|printed|as of)\b.*\d.*",
    re.IGNORECASE,
)
_VACANT = re.compile(r"tb[acd]|\?+|n/a|vacant", re.IGNORECASE)
_COMMA = re.compile(r", (?!(?:jr|sr|ii|iii)\b)", re.IGNORECASE)
_LONGEST_PHONE = 40


def read_roster(cells: Cells) -> None:
    layout, contents = cells.layout, cells.contents
    records = []
    for row in cells.data_rows(layout.rows):
        with contents.noting_faults(row.number):
            if len(filled := row.filled) == 1 and _REMARK.fullmatch(filled[0]):
                contents.pass_over(row.number, "a title or a remark")
            elif record := _record(cells, row):
                records.append(record)
            else:
                contents.pass_over(row.number, "no name")
    if layout.numbered("player") or not layout.each("name", "first name"):
        contents.roster = records
        return
    if _teams_are_written_once(records):
        contents.notes.append("A team's name is taken to stand for the rows below it too.")
        for y in range(1, len(records)):
            records[y] = replace(records[y], team=records[y].team or records[y - 1].team)
    _join_teams(cells, records)


def _teams_are_written_once(records: list[RosterRecord]) -> bool:
    """As merged cells leave them: after every row with a team comes one without."""
    if not records or not records[0].team or records[-1].team:
        return False
    several = sum(bool(record.team) for record in records) > 1
    return several and not any(one.team and other.team for one, other in pairwise(records))


def _join_teams(cells: Cells, records: list[RosterRecord]) -> None:
    """Where a team's players each have a row, those rows make one record."""
    contents = cells.contents
    places: dict[str, int] = {}
    for record in records:
        place = places.setdefault(name_key(record.team), len(contents.roster))
        if not record.team or place == len(contents.roster):
            contents.roster.append(record)
            continue
        first = contents.roster[place]
        division, seed = first.division or record.division, first.seed or record.seed
        same_division = name_key(record.division) in {"", name_key(division)}
        if not same_division or record.seed not in {None, seed}:
            why = f"Row {first.row} gives {quoted(first.team)} another division or seed."
            contents.faults.append((record.row, why))
            continue
        people = first.people + record.people
        contents.roster[place] = replace(first, people=people, division=division, seed=seed)
        contents.joined[record.row] = first.row


def _record(cells: Cells, row: FileRow) -> RosterRecord | None:
    cells.layout.check_width(row)
    team = checked_name(cells.get(row, "team"))
    names, joined = _names(cells, row)
    people = []
    for place, name in enumerate(names, start=1):
        if not name and team:
            continue
        email = _contact(cells, row, "email", place)
        if email and not _EMAIL.fullmatch(email):
            raise BadRow(f"{quoted(email)} is not an email address.")
        if name:
            phone = checked_name(_contact(cells, row, "phone", place), _LONGEST_PHONE)
            people.append(Person(name, email, phone))
        elif email:
            raise BadRow(f"{quoted(email)} has no name beside it.")
    if not team and not people:
        return None
    division, written = checked_name(cells.get(row, "division")), cells.get(row, "seed")
    seed = None if written.lower() in NOTHING else counting_number(written, "seed")
    return RosterRecord(row.number, team, tuple(people), division, seed, joined)


def _names(cells: Cells, row: FileRow) -> tuple[list[str], bool]:
    """The row's names, and whether they were joined in one cell."""
    layout = cells.layout
    if columns := layout.numbered("player"):
        # A place that is not filled yet is left untaken, so that the preview names its cell.
        first_names = ("" if _VACANT.fullmatch(row.at(x)) else cells.at(row, x) for x in columns)
        names = enumerate(first_names, start=1)
        return [f"{name} {cells.get(row, f'last name {n}')}".strip() for n, name in names], False
    name = cells.get(row, "name")
    if "first name" in layout.columns and name:
        return [name], False
    if layout.each("first name", "last name"):
        first = name or cells.get(row, "first name")
        return [f"{first} {cells.get(row, 'last name')}".strip()], False
    name = name or cells.get(row, "players")
    if layout.header is None and (mark := _LIST_MARK.match(name)):
        name = name[mark.end() :]
    if "players" in layout.columns and "name" not in layout.columns:
        parts = [_COMMA.split(part) for part in split_side(name)]
        # Without a team, or on both sides of an "&", a comma follows a surname.
        if not cells.get(row, "team") or (parts[1:] and {*map(len, parts)} == {2}):
            return split_side(name), True
        return [one for part in parts for one in part], True
    return [name], False


def _contact(cells: Cells, row: FileRow, way: str, place: int) -> str:
    text = cells.get(row, way) if place == 1 else ""
    text = text or cells.get(row, f"{way} {place}")
    return "" if text.lower() in NOTHING else text.removeprefix("mailto:")
