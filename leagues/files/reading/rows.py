"""Turns a table's rows into records, for each of the three shapes: roster, grid and games."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from pydantic import ValidationError

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading import records
from leagues.files.reading.choices import Choices
from leagues.files.reading.headings import week_date, week_number
from leagues.files.reading.layout import Layout, Shape
from leagues.files.reading.records import BadRow, Contents, ResultRecord, RosterRecord, Side, What
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import both_scores, is_date, read_dates, whole_number
from scoring.engine.wording import quoted

_EMAIL = re.compile(r"[^@\s,;<>]{1,64}@[^@\s,;<>]{1,160}\.[^@\s,;<>.]{2,24}")
_LIST_MARK = re.compile(r"(\d{1,4}[.)]|[•*]) ")
_NOTHING = {"-", "–", "—", "n/a", "na", "none", "?"}
_LONGEST_PHONE = 40

_DID_NOT_PLAY = {"", "-", "–", "—", "x", "bye", "dnp", "abs", "absent", "off", "n/a"}

_ABSENCES = {
    **dict.fromkeys(("forfeit", "forfeited", "f", "ff", "fft", "no show"), "forfeit"),
    "withdrawn": "withdrawn",
}
_BYES = {"bye", "(bye)", "-bye-"}
_NO_WINNER = {"", "-", "tie", "tied", "draw", "drawn"}
_LONGEST_NOTE = 200

# A column, and its date or else its week's number.
_Weeks = dict[int, date | int]


def read_rows(layout: Layout, choices: Choices, today: date) -> Contents:
    if layout.shape is Shape.ROSTER:
        return _read_roster(layout)
    if layout.shape is Shape.GRID:
        return _read_grid(layout, choices, today)
    return _GamesReader(layout, choices, today).read()


def _data_rows(layout: Layout, rows: Sequence[FileRow], contents: Contents) -> Iterator[FileRow]:
    for row in rows:
        if layout.is_heading_or_sum(row):
            contents.pass_over(row.number, "headings or sums")
        else:
            yield row


def _read_roster(layout: Layout) -> Contents:
    contents = Contents()
    # Where a team's players each have a row, those rows are joined into one record.
    teams: dict[str, int] = {}
    for row in _data_rows(layout, layout.rows, contents):
        with contents.noting_faults(row.number):
            record = _roster_record(layout, row)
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


def _roster_record(layout: Layout, row: FileRow) -> RosterRecord | None:
    layout.check_width(row)
    team = records.checked_name(layout.cell(row, "team"))
    people = []
    for place, name in enumerate(_names(layout, row), start=1):
        email = _contact(layout, row, "email", place)
        if email and not _EMAIL.fullmatch(email):
            raise BadRow(f"{quoted(email)} is not an email address.")
        phone = records.checked_name(_contact(layout, row, "phone", place), _LONGEST_PHONE)
        if name:
            people.append(records.Person(name, email, phone))
        elif email and not team:
            raise BadRow(f"{quoted(email)} has no name beside it.")
    if not team and not people:
        return None
    division, written = records.checked_name(layout.cell(row, "division")), layout.cell(row, "seed")
    seed = None if written.lower() in _NOTHING else records.counting_number(written, "seed")
    return RosterRecord(row.number, team, tuple(people), division, seed)


def _names(layout: Layout, row: FileRow) -> list[str]:
    if columns := layout.numbered("player"):
        return [row.at(column) for column in columns]
    name, last = layout.cell(row, "name"), layout.cell(row, "last name")
    if "first name" in layout.columns:
        return [name or f"{layout.cell(row, 'first name')} {last}".strip()]
    if "last name" in layout.columns:
        return [f"{name} {last}".strip()]
    name = name or layout.cell(row, "players")
    if layout.header is None and (mark := _LIST_MARK.match(name)):
        name = name[mark.end() :]
    joined = "players" in layout.columns and "name" not in layout.columns
    return split_side(name) if joined else [name]


def _contact(layout: Layout, row: FileRow, way: str, place: int) -> str:
    text = layout.cell(row, f"{way} {place}") or (layout.cell(row, way) if place == 1 else "")
    return "" if text.lower() in _NOTHING else text.removeprefix("mailto:")


def _read_grid(layout: Layout, choices: Choices, today: date) -> Contents:
    """Teams down, weeks or dates across, and points in the cells."""
    header, rows = layout.header, layout.rows
    assert header is not None
    columns = [x for x, meaning in enumerate(layout.meanings) if meaning == "week"]
    written = [week_date(header.at(x)) for x in columns]
    if rows and not any(written) and all(is_date(rows[0].at(x)) for x in columns):
        # "Week 1" with its date underneath.
        written, rows = [rows[0].at(x) for x in columns], rows[1:]
    dates = read_dates(written, order=choices.order, year=choices.year, today=today)
    contents = Contents(ambiguous_date=dates.ambiguous, assumed_year=dates.assumed_year)
    contents.faults += [(header.number, why) for why in dates.problems.values()]
    weeks: _Weeks = {}
    for place, (x, text) in enumerate(zip(columns, written, strict=True), start=1):
        week = dates.found.get(text) or week_number(header.at(x)) or place
        if week in weeks.values() and not dates.problems:
            twice = f"{quoted(header.at(x))} is the same night as an earlier column."
            contents.faults.append((header.number, twice))
        weeks[x] = week
    for row in _data_rows(layout, rows, contents):
        with contents.noting_faults(row.number):
            if totals := _night_totals(layout, header, row, weeks):
                contents.results += totals
            else:
                contents.pass_over(row.number, "no points")
    return contents


def _night_totals(
    layout: Layout, header: FileRow, row: FileRow, weeks: _Weeks
) -> list[ResultRecord]:
    layout.check_width(row)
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
            division=records.checked_name(layout.cell(row, "division")),
        )
        for x, number in points.items()
    ]


class _GamesReader:
    """Results written one game to a row."""

    def __init__(self, layout: Layout, choices: Choices, today: date) -> None:
        self.layout, self.today = layout, today
        self.names, self.scores = layout.numbered("side"), layout.numbered("score")
        self.players = layout.numbered("player")
        written = (layout.cell(row, "date") for row in layout.rows)
        dates = read_dates(written, order=choices.order, year=choices.year, today=today)
        self.dates = dates
        self.contents = Contents(ambiguous_date=dates.ambiguous, assumed_year=dates.assumed_year)
        # A season has few different sides and scores, however many rows it has.
        self.sides: dict[tuple[str, tuple[str, ...], str], Side] = {}

    def read(self) -> Contents:
        night = round_ = ""
        for row in self.layout.rows:
            # A date that is written once, or in a merged cell, stands for the rows below it.
            written, stated_round = self.layout.cell(row, "date"), self.layout.cell(row, "round")
            with self.contents.noting_faults(row.number):
                if self._is_no_result(row):
                    night = written if is_date(written) else night
                    continue
                if "record" in self.layout.columns:
                    night = round_ = ""
                round_ = stated_round or ("" if written else round_)
                night = written or night
                if record := self._record(row, night, round_):
                    self.contents.results.append(record)
                else:
                    self.contents.pass_over(row.number, "not played yet")
        return self.contents

    def _is_no_result(self, row: FileRow) -> bool:
        columns = self.names or self.players
        named = (row.at(columns[0]) and row.at(columns[-1])) or self.layout.cell(row, "record")
        if named and not (self.layout.header and row.cells == self.layout.header.cells):
            return False
        if self.layout.is_heading_or_sum(row):
            self.contents.pass_over(row.number, "headings or sums")
        elif sum(map(bool, row.texts)) == 1 or not any(map(str.isdigit, "".join(row.cells))):
            self.contents.pass_over(row.number, "not a result")
        else:
            return False
        return True

    def _record(self, row: FileRow, night: str, round_: str) -> ResultRecord | None:
        cell = self.layout.cell
        self.layout.check_width(row)
        sides = tuple(self._sides(row))
        day = self.dates.found.get(night)
        what = self._what(row, sides, day)
        if what is None:
            return None
        if night in self.dates.problems:
            raise BadRow(self.dates.problems[night])
        if what is What.BYE:
            sides = tuple(side for side in sides if side.name.lower() not in _BYES)
        _check_sides(what, sides)
        return ResultRecord(
            row.number,
            what,
            sides,
            day,
            winner=_winner(cell(row, "winner"), sides) if what is What.GAME else None,
            round=_round(round_),
            table=records.counting_number(cell(row, "table"), "table"),
            match=cell(row, "match"),
            part=records.checked_name(cell(row, "part")),
            division=records.checked_name(cell(row, "division")),
            note=cell(row, "note")[:_LONGEST_NOTE],
            extras=_extras(cell(row, "pitchleague data")),
        )

    def _sides(self, row: FileRow) -> Iterator[Side]:
        scores = [row.at(column) for column in self.scores] or self._both_scores(row)
        size = len(self.players) // len(scores)
        for n, score in enumerate(scores):
            name = row.at(self.names[n]) if self.names else ""
            seats = self.players[n * size : (n + 1) * size]
            players = tuple(filter(None, map(row.at, seats))) if seats else ()
            if seated := self.layout.cell(row, f"players {n + 1}"):
                players = (seated,)
            if not name and not players:
                if score:
                    raise BadRow(f"Side {n + 1} has a score but no name.")
                continue
            if (name, players, score) not in self.sides:
                self.sides[name, players, score] = _side(name, players, score)
            yield self.sides[name, players, score]

    def _both_scores(self, row: FileRow) -> list[str]:
        text = self.layout.cell(row, "scores")
        if scores := both_scores(text) if text else ("", ""):
            return list(scores)
        raise BadRow(f"The score is {quoted(text)}. Write both sides' points, like 11-7.")

    def _what(self, row: FileRow, sides: tuple[Side, ...], day: date | None) -> What | None:
        if stated := self.layout.cell(row, "record").lower():
            try:
                return What(stated)
            except ValueError:
                raise BadRow(f"{quoted(stated)} is none of: {', '.join(What)}.") from None
        if any(side.name.lower() in _BYES for side in sides):
            return What.BYE if day is None or day <= self.today else None
        if any(side.absence for side in sides):
            return What.FORFEIT
        played = any(side.score is not None for side in sides) or self.layout.cell(row, "winner")
        return What.GAME if played else None


def _side(name: str, players: tuple[str, ...], score: str) -> Side:
    if absence := _ABSENCES.get(score.lower()):
        return Side(name, players, absence=absence)
    points = whole_number(score)
    if points is None and score.lower() not in {"", "-", "–", "—", *_BYES}:
        raise BadRow(f"The score {quoted(score)} is not a whole number.")
    return Side(name, players, points)


def _check_sides(what: What, sides: tuple[Side, ...]) -> None:
    if not sides:
        raise BadRow("It names nobody.")
    if what in {What.GAME, What.FORFEIT, What.TIE_DECIDED}:
        if len(sides) < 2:
            raise BadRow("It names only one side.")
    elif len(sides) > 1:
        raise BadRow(f"A row for “{what}” names one side.")
    if what is What.FORFEIT and not any(side.absence for side in sides):
        raise BadRow("Write “forfeit” as the score of the side that did not turn up.")
    if what in {What.GAME, What.NIGHT_TOTAL, What.ADJUSTMENT}:
        for side in sides:
            if side.score is None:
                raise BadRow(f"{quoted(str(side))} has no score.")


def _extras(text: str) -> records.Extras:
    try:
        return records.Extras.model_validate_json(text) if text else records.NO_EXTRAS
    except ValidationError:
        raise BadRow("Its “Pitchleague data” is damaged. Empty that cell.") from None


def _round(text: str) -> str:
    """The number in "3.0" or "Week 3", or else a title such as "Final"."""
    number = whole_number(text.lower().removeprefix("round").removeprefix("week").lstrip(" #"))
    if number is None:
        return "" if text.lower() in {"-", "n/a", "nan"} else records.checked_name(text)
    return str(records.counting_number(str(number), "round"))


def _winner(text: str, sides: tuple[Side, ...]) -> int | None:
    if not text:
        return None
    named = sorted(map(name_key, split_side(text)))
    for n, side in enumerate(sides):
        spellings = split_side(side.name), side.players
        if any(sorted(map(name_key, names)) == named for names in spellings):
            return n
    word = text.lower().removeprefix("side").removeprefix("team").strip()
    if word in _NO_WINNER:
        return None
    number = {"home": 1, "a": 1, "away": 2, "b": 2}.get(word) or whole_number(word)
    if number is None or not 1 <= number <= len(sides):
        raise BadRow(f"The winner, {quoted(text)}, is neither of the sides nor a side's number.")
    return number - 1
