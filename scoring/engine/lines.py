"""The kinds of line on a game's sheet, as they are written in JSON."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictBool, StrictStr, StringConstraints, model_validator
from pydantic_core import PydanticCustomError

from scoring.engine.cards import Suit
from scoring.engine.refusals import Code, Refusal
from scoring.engine.shapes import Number, Value, read

Note = Annotated[str, StringConstraints(strict=True, max_length=500, pattern=r"^[^\x00]*$")]


class _Line(Value):
    def as_json(self) -> dict[str, Any]:
        """The line as `parse_line` reads it, without the fields that say nothing."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Played(_Line):
    """A played hand, given as exactly one of `points`, `taken` and `tricks`."""

    bidder: StrictStr | None = None
    bid: Annotated[int, Field(strict=True)] | Literal["moon", "double_moon"] | None = None
    partner: StrictStr | None = None
    """Whom the bidder called, where partners are called."""
    dealer: StrictStr | None = None
    """Who really dealt, to put the rotation right."""
    trump: Suit | None = None
    all_tricks: StrictBool = False
    points: dict[StrictStr, Number | None] | None = None
    """Each point's key, and the side that scored it."""
    taken: tuple[Number, ...] | None = None
    """How many points each side took."""
    tricks: tuple[tuple[StrictStr | None, ...], ...] | None = None
    """Six tricks, each in order of play from its leader."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.points is None) + (self.taken is None) + (self.tricks is None) != 2:
            raise PydanticCustomError(
                "shape", "A hand needs exactly one of “points”, “taken” and “tricks”."
            )
        if (self.bidder is None) != (self.bid is None):
            raise PydanticCustomError("shape", "Give both the bidder and the bid, or neither.")
        return self


class Passed(_Line):
    """Everybody passed, and the cards were thrown in."""

    passed: Literal[True]


class Adjustment(_Line):
    """A penalty or a starting score: one number for each side."""

    adjust: tuple[Number, ...]
    note: Note = ""


class TimeCalled(_Line):
    """The organiser has called time."""

    time: Literal[True]


Line = Played | Passed | Adjustment | TimeCalled


def parse_line(data: object) -> Line:
    """Read one line's JSON. Refuses with `malformed`; whether it is legal is for `play` to say."""
    if not isinstance(data, dict):
        raise Refusal(
            'A line is an object, such as {"bidder": "Ann", "bid": 2, "taken": [3, 1]}.',
            code=Code.MALFORMED,
        )
    if "adjust" in data:
        return read(Adjustment, data, Code.MALFORMED)
    if "passed" in data:
        return _read_flag(Passed, "passed", data)
    if "time" in data:
        return _read_flag(TimeCalled, "time", data)
    return read(Played, data, Code.MALFORMED)


def _read_flag(shape: type[Passed] | type[TimeCalled], flag: str, data: dict[str, object]) -> Line:
    # Python's 1 equals True, so pydantic alone would let {"passed": 1} through.
    if data[flag] is not True:
        raise Refusal(f"“{flag}” must be true, or left out.", code=Code.MALFORMED)
    return read(shape, data, Code.MALFORMED)
