"""A match as a small card: where it is, who plays, and how it stands."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.urls import reverse
from django.utils.dateformat import format as format_date

from leagues.matches.queries import ListedGame, ListedMatch, ListedSide
from leagues.models import Competition, Match, MatchSide
from leagues.ranking.wording import figure
from scoring.engine.wording import listed

# With more games than this a card has room only for how many each side won.
MOST_SCORES = 4

ABSENCES: dict[str, str] = {
    MatchSide.State.FORFEIT: "forfeit",
    MatchSide.State.WITHDRAWN: "withdrew",
}


@dataclass(frozen=True)
class CardSide:
    name: str
    won: bool
    scores: list[str]
    absence: str


@dataclass(frozen=True)
class Card:
    url: str
    entries: str
    where: str
    tables: str
    state: str
    playing: bool
    sides: list[CardSide]
    sheets: list[str]


@dataclass(frozen=True)
class RoundCards:
    name: str
    night: date
    cards: list[Card]
    # The sides with a bye, or sitting out.
    resting: list[ListedSide]

    @property
    def caption(self) -> str:
        return " · ".join(filter(None, [format_date(self.night, "M j"), self.name]))


def round_cards(
    competition: Competition, matches: list[ListedMatch], *, live: bool = False
) -> list[RoundCards]:
    rounds = []
    for (night, _, name), group in groupby(matches, lambda m: (m.night, m.stage, m.round_name)):
        own = list(group)
        byes = (side for match in own if match.is_bye for side in match.sides)
        resting = [side for side in byes if side.entries and not side.absent]
        cards = [card(competition, match, live=live) for match in own if not match.is_bye]
        rounds.append(RoundCards(name, night, cards, resting))
    return rounds


def card(competition: Competition, match: ListedMatch, *, live: bool = False) -> Card:
    """Only a page that is redrawn after every hand may ask for `live` scores."""
    begun = [game for game in match.games if game.finished or game.hands_played]
    shown = [game for game in begun if live or game.finished]
    sole_winner = sum(side.won for side in match.sides) == 1 and not match.has_withdrawal
    return Card(
        url=match_url(competition, match),
        entries=" ".join(str(entry) for side in match.sides for entry in side.entry_ids),
        where=match.where,
        tables=listed(match.tables, "&"),
        state=_state(match, begun if live else []),
        playing=match.status == Match.Status.PLAYING,
        sides=[
            CardSide(
                name=side.label,
                won=side.won and sole_winner,
                scores=_scores(side, index, shown),
                absence=ABSENCES.get(side.state, ""),
            )
            for index, side in enumerate(match.sides)
        ],
        sheets=[reverse("game", args=[game.id]) for game in shown],
    )


def match_url(competition: Competition, match: ListedMatch) -> str:
    return reverse("match", args=[*competition.address, match.stage, match.number])


def _scores(side: ListedSide, index: int, games: list[ListedGame]) -> list[str]:
    if len(games) > MOST_SCORES:
        return [f"won {side.games_won}"]
    return [figure(game.points[index]) for game in games]


def _state(match: ListedMatch, games: list[ListedGame]) -> str:
    if match.confirmation == Match.Confirmation.DISPUTED:
        return "Disputed"
    if match.status == Match.Status.PLAYING:
        hands = [game.hands_played + 1 for game in games if not game.finished]
        return f"Hand {listed(hands)}" if hands else "Playing"
    if sum(side.won for side in match.sides) > 1:
        return "Drawn"
    if match.postponed and not match.finished:
        return f"Moved from {format_date(match.scheduled_for, 'M j')}"
    return ""
