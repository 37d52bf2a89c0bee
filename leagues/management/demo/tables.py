"""Plays matches hand by hand, as the phones at the tables would."""

from random import Random
from uuid import uuid4

from leagues.matches.services.results import open_games
from leagues.models import Match
from scoring.actors import Actor
from scoring.engine.simulation import simulate_lines
from scoring.services import record_line
from scoring.sheets import rules_of

SIMULATION = Actor.system("Demo simulation")


class Players:
    """Gives each name a hidden skill, and plays out games from one seed."""

    def __init__(self, names: list[str], seed: int) -> None:
        self._chance = Random(seed)
        self._skills = {name: self._chance.gauss(0, 0.5) for name in names}

    def finish(self, match: Match) -> None:
        while not match.finished:
            self.play(match)
            match.refresh_from_db()

    def play(self, match: Match, share: float = 1) -> None:
        """Play this share of the hands of the match's current games."""
        for link in open_games(match):
            game = link.game
            lines = simulate_lines(rules_of(game), game.sides, self._chance, skills=self._skills)
            for line in lines[: int(len(lines) * share)]:
                record_line(game, line, line_id=uuid4(), after=game.last, by=SIMULATION)
