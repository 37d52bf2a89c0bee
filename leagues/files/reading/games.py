"""Results written a game to a row."""

from collections.abc import Iterator
from datetime import date

from pydantic import ValidationError

from leagues.core.names import name_key
from leagues.core.rosters import split_side
from leagues.files.reading.cells import Fault, FileRow, quoted
from leagues.files.reading.choices import Choices
from leagues.files.reading.dates import is_date, read_dates
from leagues.files.reading.extras import NO_EXTRAS, Extras
from leagues.files.reading.layout import Layout
from leagues.files.reading.numbers import both_scores, whole_number
from leagues.files.reading.records import (
    OVERFLOW,
    BadRow,
    Contents,
    ResultRecord,
    Side,
    What,
    checked_name,
    counting_number,
)

_ABSENCES = {
    **dict.fromkeys(("forfeit", "forfeited", "f", "ff", "fft", "no show"), "forfeit"),
    "withdrawn": "withdrawn",
}
_BYES = {"bye", "(bye)", "-bye-"}
_NO_WINNER = {"", "-", "tie", "tied", "draw", "drawn"}
_LONGEST_NOTE = 200


def read_games(layout: Layout, choices: Choices, today: date) -> Contents:
    return _Reader(layout, choices, today).read()


class _Reader:
    def __init__(self, layout: Layout, choices: Choices, today: date) -> None:
        self.layout, self.today = layout, today
        self.names, self.scores = layout.numbered("side"), layout.numbered("score")
        self.players = layout.numbered("player")
        self.dates = read_dates(
            (layout.cell(row, "date") for row in layout.rows),
            order=choices.order,
            year=choices.year,
            today=today,
        )
        self.contents = Contents(
            ambiguous_date=self.dates.ambiguous, assumed_year=self.dates.assumed_year
        )
        # A season has few different sides and scores, however many rows it has.
        self.sides: dict[tuple[str, tuple[str, ...], str], Side] = {}

    def read(self) -> Contents:
        night = turn = ""
        for row in self.layout.rows:
            # A date that is written once, or in a merged cell, stands for the rows below it.
            written, stated_turn = self.layout.cell(row, "date"), self.layout.cell(row, "round")
            try:
                if self._is_no_result(row):
                    night = written if is_date(written) else night
                    continue
                if "record" in self.layout.columns:
                    night = turn = ""
                turn = stated_turn or ("" if written else turn)
                night = written or night
                if record := self._record(row, night, turn):
                    self.contents.results.append(record)
                else:
                    self.contents.pass_over(row.number, "not played yet")
            except BadRow as why:
                self.contents.faults.append(Fault(row.number, str(why)))
        return self.contents

    def _is_no_result(self, row: FileRow) -> bool:
        columns = self.names or self.players
        if row.at(columns[0]) and row.at(columns[-1]) and row.cells != self._headings:
            return False
        if self.layout.cell(row, "record") and row.cells != self._headings:
            return False
        if self.layout.is_furniture(row):
            self.contents.pass_over(row.number, "headings or sums")
        elif sum(map(bool, row.texts)) == 1 or not any(map(str.isdigit, "".join(row.cells))):
            self.contents.pass_over(row.number, "not a result")
        else:
            return False
        return True

    @property
    def _headings(self) -> object:
        return self.layout.header and self.layout.header.cells

    def _record(self, row: FileRow, night: str, turn: str) -> ResultRecord | None:
        cell = self.layout.cell
        if self.layout.overflows(row):
            raise BadRow(OVERFLOW)
        sides = tuple(self._sides(row))
        day = self.dates.found.get(night)
        what = self._what(row, sides, day)
        if what is None:
            return None
        if night in self.dates.problems:
            raise BadRow(self.dates.problems[night])
        if what is What.BYE:
            sides = tuple(side for side in sides if side.name.lower() not in _BYES)
        _check(what, sides)
        return ResultRecord(
            row.number,
            what,
            sides,
            day,
            winner=_winner(cell(row, "winner"), sides) if what is What.GAME else None,
            round=_round(turn),
            table=counting_number(cell(row, "table"), "table"),
            match=cell(row, "match"),
            part=checked_name(cell(row, "part")),
            division=checked_name(cell(row, "division")),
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


def _check(what: What, sides: tuple[Side, ...]) -> None:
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


def _extras(text: str) -> Extras:
    try:
        return Extras.model_validate_json(text) if text else NO_EXTRAS
    except ValidationError:
        raise BadRow("Its “Pitchleague data” is damaged. Empty that cell.") from None


def _round(text: str) -> str:
    """The number in "3.0" or "Week 3", or else a title such as "Final"."""
    number = whole_number(text.lower().removeprefix("round").removeprefix("week").lstrip(" #"))
    if number is None:
        return "" if text.lower() in {"-", "n/a", "nan"} else checked_name(text)
    return str(counting_number(str(number), "round"))


def _winner(text: str, sides: tuple[Side, ...]) -> int | None:
    if not text:
        return None
    named = sorted(map(name_key, split_side(text)))
    for n, side in enumerate(sides):
        if named in (
            sorted(map(name_key, split_side(side.name))),
            sorted(map(name_key, side.players)),
        ):
            return n
    word = text.lower().removeprefix("side").removeprefix("team").strip()
    if word in _NO_WINNER:
        return None
    number = {"home": 1, "a": 1, "away": 2, "b": 2}.get(word) or whole_number(word)
    if number is None or not 1 <= number <= len(sides):
        raise BadRow(f"The winner, {quoted(text)}, is neither of the sides nor a side's number.")
    return number - 1
