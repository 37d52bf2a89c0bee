"""Reads a typed or pasted list: one player, pair or team on each line."""

import re
from dataclasses import dataclass

from leagues.names import clean_name

# Not the comma, which is part of names such as "O'Neil, Jr.".
_BETWEEN_PLAYERS = re.compile(r"[\t&/+]|\sand\s", re.IGNORECASE)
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
        names = tuple(clean_name(name) for name in _BETWEEN_PLAYERS.split(players) if name.strip())
        rosters.append(Roster(names, clean_name(team) if team.strip() else ""))
    return rosters


def _lines(text: str) -> list[str]:
    return [_BULLET.sub("", line) for line in text.splitlines() if line.strip()]
