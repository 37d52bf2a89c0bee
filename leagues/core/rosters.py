"""Reads a typed or pasted list: one player, pair or team on each line."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from leagues.core.names import clean_name, tidy

_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_SEPARATORS = (" & ", " / ", " + ")
# Between letters only, which leaves "=1+1" and "</b>" whole.
_LOOSE_SEPARATOR = re.compile(
    r"(?:(?<=[^\W\d_])|(?<=\.)) ?[&/+] ?(?=[^\W\d_])|,? and ", re.IGNORECASE
)


@dataclass(frozen=True)
class Roster:
    players: tuple[str, ...]
    team_name: str = ""
    division: str = ""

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
        rosters.append(Roster(names, clean_name(team) if team.strip() else ""))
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


def _join_known(text: str, separator: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """Split at each separator, except one that is part of a known name."""
    parts = text.split(separator, 30)
    while parts:
        lengths = range(len(parts), 1, -1)
        length = next((n for n in lengths if is_known(separator.join(parts[:n]))), 1)
        yield separator.join(parts[:length])
        parts = parts[length:]
