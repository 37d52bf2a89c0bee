"""Who is at the table, with whom, and in what order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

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
        check_table(rules, list(map(len, sides)))
        seats = tuple(chain.from_iterable(zip(*sides, strict=True)))
        _check_names(seats)
        return cls(tuple(map(tuple, sides)), seats)

    def seat_of(self, name: str) -> int:
        try:
            return self.seats.index(name)
        except ValueError:
            raise Refusal(
                f"{quoted(name)} is not at this table. The players are {listed(self.seats)}.",
                code=Code.UNKNOWN_PLAYER,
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
    raise Refusal(problem, code=Code.BAD_SIDES)


def _check_names(names: tuple[str, ...]) -> None:
    if not all(map(str.strip, names)):
        problem = "Every player needs a name."
    elif max(map(len, names)) > _LONGEST_NAME:
        problem = f"A name can have at most {_LONGEST_NAME} characters."
    elif _UNPRINTABLE.search("".join(names)):
        name = next(filter(_UNPRINTABLE.search, names))
        problem = f"{quoted(name)} has a character that cannot be printed."
    elif len(set(names)) < len(names):
        name = max(names, key=names.count)
        problem = f"{quoted(name)} is at the table twice. Add an initial to tell them apart."
    else:
        return
    raise Refusal(problem, code=Code.BAD_SIDES)
