"""What can be sent to a game: the engine's lines, a final score, an undo or a correction.

Players are names in memory and seat numbers in storage, so a rename touches no line.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from pydantic import StrictBool

from scoring.engine import Code, Line, Played, Refusal, Rules, parse_line
from scoring.engine.awards import count_points
from scoring.engine.lines import Note
from scoring.engine.seating import Seating
from scoring.engine.shapes import Number, Value, read

_PLAYER_FIELDS = ("bidder", "partner", "dealer")


class Final(Value):
    """Totals from a paper slip. They stand in for any hands on the sheet."""

    final: tuple[Number, ...]
    """Empty if only the winner was recorded."""
    winner: Number | tuple[Number, ...] | None = None
    time: StrictBool = False
    overrule: Note = ""
    """Why the score stands even if no legal game could reach it."""


@dataclass(frozen=True)
class Undo:
    target: UUID
    was: UUID | None = None
    """The line that last wrote or removed the target, as far as the sender knew."""
    back: bool = False
    """It is a press of Undo, so the next press goes further back. Only the pad reads this."""


@dataclass(frozen=True)
class Correction:
    """With a `was` that is an undo, it puts the target back in its place."""

    target: UUID
    line: Line
    was: UUID | None = None
    back: bool = False
    before: UUID | None = None
    """Inserts the target, a new line, above this one. Only settling a clash writes it."""


SentLine = Line | Final | Undo | Correction


def read_line(data: object, seating: Seating) -> SentLine:
    """Read a line's JSON, in which a player is a name or a seat number."""
    if isinstance(data, dict):
        if "final" in data:
            return read(Final, data, Code.MALFORMED)
        fields, back = data.keys() - {"was", "back"}, data.get("back") is True
        was = None if data.get("was") is None else _line_id(data["was"])
        if fields == {"undo"}:
            return Undo(_line_id(data["undo"]), was, back)
        if fields - {"before"} == {"correct", "line"}:
            line = _read_named(data["line"], seating)
            before = _line_id(data["before"]) if "before" in fields else None
            return Correction(_line_id(data["correct"]), line, was, back, before)
    return _read_named(data, seating)


def line_json(line: SentLine, seating: Seating) -> dict[str, Any]:
    """The line as it is stored, with seat numbers for names."""
    if isinstance(line, Undo | Correction):
        marks = {"was": line.was and str(line.was), "back": line.back}
        given = {name: mark for name, mark in marks.items() if mark}
        if isinstance(line, Undo):
            return {"undo": str(line.target), **given}
        if line.before:
            given["before"] = str(line.before)
        return {"correct": str(line.target), "line": line_json(line.line, seating), **given}
    data = line.model_dump(mode="json", exclude_defaults=True)
    return data | {f: seating.seat_of(data[f]) for f in _PLAYER_FIELDS if f in data}


def agree(one: SentLine, other: SentLine, rules: Rules, sides: int) -> bool:
    """Whether two scorers wrote the same thing, though one may have given more detail."""
    if not (isinstance(one, Played) and isinstance(other, Played)):
        return one == other
    if one.trump and other.trump and one.trump != other.trump:
        return False
    if one.points and other.points and _awarded(one) != _awarded(other):
        return False
    camps = 2 if rules.partners == "called" else sides
    try:
        return _essence(one, rules, camps) == _essence(other, rules, camps)
    except Refusal:
        return False


def _awarded(hand: Played) -> dict[str, int]:
    return {key: side for key, side in (hand.points or {}).items() if side is not None}


def _essence(hand: Played, rules: Rules, camps: int) -> tuple[object, ...]:
    taken = hand.taken if hand.points is None else count_points(rules, hand.points, camps)[0]
    return hand.bidder, hand.bid, hand.partner or hand.bidder, hand.all_tricks, taken, hand.tricks


def _read_named(data: object, seating: Seating) -> Line:
    if isinstance(data, dict):
        data = data | {f: _name(data[f], seating.seats) for f in _PLAYER_FIELDS if f in data}
    line = parse_line(data)
    for field in _PLAYER_FIELDS:
        if (name := getattr(line, field, None)) is not None:
            seating.seat_of(name)
    return line


def _name(player: object, seats: Sequence[str]) -> object:
    if type(player) is not int:
        return player
    if not 0 <= player < len(seats):
        raise Refusal(f"The seats are numbered 0 to {len(seats) - 1}.", code=Code.UNKNOWN_PLAYER)
    return seats[player]


def _line_id(text: object) -> UUID:
    try:
        return UUID(str(text))
    except ValueError:
        raise Refusal("Name the line to undo or correct by its id.", code=Code.MALFORMED) from None
