"""How many games a match has over all its tables, and what decides it."""

from typing import NamedTuple

from leagues.formats.deciding import Decide
from leagues.models import Match, Stage


class MatchLength(NamedTuple):
    games: int
    decided_by: Decide

    def __str__(self) -> str:
        if self.games == 1:
            return "one game"
        best_of = self.decided_by is Decide.BEST_OF
        return f"best of {self.games}" if best_of else f"{self.games} games, all played"


def length_of(match: Match) -> MatchLength:
    stage = match.stage
    decided_by = Decide(match.own_decided_by or stage.decided_by)
    return MatchLength(match.games_wanted * stage.tables_per_match, decided_by)


def usual_length(stage: Stage) -> MatchLength:
    return MatchLength(stage.games * stage.tables_per_match, Decide(stage.decided_by))
