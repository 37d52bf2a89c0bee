"""Every table as it stands: its score, and how far it has got."""

from dataclasses import dataclass

from django.db.models import QuerySet

from leagues.matches.cards import ABSENCES
from leagues.matches.queries import ListedEntry, ListedGame, ListedMatch, list_matches
from leagues.models import Match, Stage
from scoring.engine.wording import figure


@dataclass(frozen=True)
class SideScore:
    name: str
    score: str
    won: bool


@dataclass(frozen=True)
class LiveTable:
    """`hands` is the length of a game, where they are counted."""

    match: ListedMatch
    hands: int | None

    @property
    def entries(self) -> list[ListedEntry]:
        return [entry for side in self.match.sides for entry in side.entries]

    @property
    def place(self) -> str:
        return self.match.where or f"Match {self.match.number}"

    @property
    def title(self) -> str:
        return f"{self.match.round_name}, {self.place}" if self.match.round else self.place

    @property
    def sides(self) -> list[SideScore]:
        """Each side with its total in every game so far."""
        games = [game for game in self.match.games if game.finished or game.hands_played]
        return [
            SideScore(
                side.name,
                ABSENCES.get(side.state) or " · ".join(figure(game.points[at]) for game in games),
                side.won and self.match.finished,
            )
            for at, side in enumerate(self.match.sides)
        ]

    @property
    def progress(self) -> str:
        match = self.match
        if match.finished:
            return "Disputed" if match.confirmation == Match.Confirmation.DISPUTED else "Finished"
        if match.status != Match.Status.PLAYING:
            return "Not started"
        in_play = [self._hand(game) for game in match.games if not game.finished]
        return " · ".join(in_play) or "Between games"

    def _hand(self, game: ListedGame) -> str:
        number = game.hands_played + 1
        hand = f"{number} of {self.hands}" if self.hands and number <= self.hands else number
        return f"Game {game.number}, hand {hand}" if game.number > 1 else f"Hand {hand}"


def live_tables(stage: Stage, matches: QuerySet[Match]) -> list[LiveTable]:
    hands = stage.rule_set.hands
    in_the_hall = sorted(list_matches(matches), key=lambda match: match.tables)
    return [LiveTable(match, hands) for match in in_the_hall]
