"""Reads a typed or pasted list: one player, pair or team on each line."""

import re
from dataclasses import dataclass

from leagues.core.names import clean_name, tidy
from leagues.files.reading.names import split_side

_BULLET = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")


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
