"""Who is at the table, with whom, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.engine.refusals import Code, Refusal
from scoring.engine.rules import Rules
from scoring.engine.wording import listed, quoted

MOST_PLAYERS = 9
LARGEST_SIDE = 3
_LONGEST_NAME = 100
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Seating:
    """`seats` goes round the table one side after another, so partners never sit together."""

    sides: tuple[tuple[str, ...], ...]
    seats: tuple[str, ...]

    @classmethod
    def of(cls, rules: Rules, sides: Sequence[Sequence[str]]) -> "Seating":
        """Seat the sides, or refuse them with `bad_sides`."""
        check_table(rules, [len(side) for side in sides])
        seats = tuple(name for row in zip(*sides, strict=True) for name in row)
        for name in seats:
            _check_name(name)
            if seats.count(name) > 1:
                raise Refusal(
                    Code.BAD_SIDES,
                    f"{quoted(name)} is at the table twice. Add an initial to tell them apart.",
                )
        return cls(tuple(map(tuple, sides)), seats)

    def seat_of(self, name: str) -> int:
        try:
            return self.seats.index(name)
        except ValueError:
            raise Refusal(
                Code.UNKNOWN_PLAYER,
                f"{quoted(name)} is not at this table. The players are {listed(self.seats)}.",
            ) from None

    def side_of(self, name: str) -> int:
        return self.seat_of(name) % len(self.sides)

    def after(self, name: str) -> str:
        """The player on this one's left."""
        return self.seats[(self.seat_of(name) + 1) % len(self.seats)]


def check_table(rules: Rules, sizes: Sequence[int]) -> None:
    """Refuse a table whose sides, of these sizes, cannot play these rules."""
    if len(sizes) < 2:
        problem = "A game needs at least two sides."
    elif len(set(sizes)) > 1:
        problem = "Every side needs the same number of players."
    elif not 1 <= sizes[0] <= LARGEST_SIDE:
        problem = f"A side has 1 to {LARGEST_SIDE} players, not {sizes[0]}."
    elif sum(sizes) > MOST_PLAYERS:
        problem = f"A table seats at most {MOST_PLAYERS} players, not {sum(sizes)}."
    elif rules.partners == "called" and (sizes[0] > 1 or len(sizes) < 3):
        problem = "Calling a partner takes three or more players, each scoring alone."
    else:
        return
    raise Refusal(Code.BAD_SIDES, problem)


def _check_name(name: str) -> None:
    if not name.strip():
        raise Refusal(Code.BAD_SIDES, "Every player needs a name.")
    if len(name) > _LONGEST_NAME:
        raise Refusal(Code.BAD_SIDES, f"A name can have at most {_LONGEST_NAME} characters.")
    if _UNPRINTABLE.search(name):
        raise Refusal(Code.BAD_SIDES, f"{quoted(name)} has a character that cannot be printed.")
