"""Reads a typed or pasted list: one player, pair or team on each line."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from leagues.core.names import clean_name, name_key, tidy
from leagues.limits import NAME_LENGTH

_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_SEPARATORS = (" & ", " / ", " + ")
# Between letters only, which leaves "=1+1" and "</b>" whole.
_LOOSE_SEPARATOR = re.compile(
    r"(?:(?<=[^\W\d_])|(?<=\.)) ?[&/+] ?(?=[^\W\d_])|,? and ", re.IGNORECASE
)
_GIVEN_NAME = re.compile(r"[^\W\d_][^\s\d(),]*")
_FULL_NAME = re.compile(
    r"[^\s\d(),]+(?: [^\s\d(),]+)*? "
    r"((?:(?:van|von|de|del|der|den|da|di|la|le|st\.?|mc|mac) )*[^\s\d(),]+)"
    r"(?:,? (?:jr|sr|ii|iii)\.?)?",
    re.IGNORECASE,
)
# The ends of "Mary Ann" and "Al Jr.".
_NOT_SURNAMES = frozenset(
    {"ann", "anne", "beth", "bob", "ellen", "jane", "jean", "jo", "joe", "lou", "mae", "marie"}
    | {"sue", "jr", "sr", "ii", "iii"}
)


@dataclass(frozen=True)
class Roster:
    players: tuple[str, ...]
    team_name: str = ""
    division: str = ""
    # The players were written as one phrase, so they may share a surname.
    joined: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return self.team_name or " & ".join(self.players)


def read_players(text: str) -> list[Roster]:
    """Each line is one name, though it may come from two columns of a spreadsheet."""
    return [Roster((clean_name(line),)) for line in _lines(text)]


def read_rosters(text: str) -> list[Roster]:
    """Each line is "Ann & Cal", or "Aces: Ann & Cal" for a team with a name."""
    rosters = []
    for line in _lines(text):
        team, _, players = line.rpartition(":")
        cells = (tidy(cell) for cell in players.split("\t"))
        names = tuple(clean_name(name) for cell in cells for name in split_side(cell))
        team = clean_name(team) if team.strip() else ""
        rosters.append(Roster(names, team, joined="\t" not in players.strip()))
    return rosters


def _lines(text: str) -> list[str]:
    return [_BULLET.sub("", line) for line in text.splitlines() if line.strip()]


def split_side(text: str, is_known: Callable[[str], bool] = lambda _: False) -> list[str]:
    """The players in "Ann & Bob", "Ann/Bob", "Ann + Bob" or "Ann and Bob"."""
    if is_known(text):
        return [text]
    separator = next((each for each in _SEPARATORS if each in text), None)
    parts = _join_known(text, separator, is_known) if separator else _LOOSE_SEPARATOR.split(text)
    return [name for part in parts if (name := part.strip())]


def with_shared_surname(names: Sequence[str], is_known: Callable[[str], bool]) -> list[str]:
    """Bob & Sue Smith are Bob Smith and Sue Smith, unless the club has a plain Bob."""
    if len(names) != 2 or not _GIVEN_NAME.fullmatch(names[0]):
        return list(names)
    full = _FULL_NAME.fullmatch(names[1][:NAME_LENGTH])
    surname = full[1].rstrip(".") if full else ""
    if len(surname) < 2 or surname.lower() in _NOT_SURNAMES:
        return list(names)
    longer = f"{names[0]} {surname}"
    is_the_other = name_key(longer) == name_key(names[1])
    return list(names) if is_known(names[0]) or is_the_other else [longer, names[1]]


def _join_known(text: str, separator: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """Split at each separator, except one that is part of a known name."""
    parts = text.split(separator, 30)
    while parts:
        lengths = range(len(parts), 1, -1)
        length = next((n for n in lengths if is_known(separator.join(parts[:n]))), 1)
        yield separator.join(parts[:length])
        parts = parts[length:]
