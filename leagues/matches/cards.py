"""A match as a card: where it is, who plays, and how it stands. `matches/_card.html` draws it.

`card` gives the public one. The desk, the TV and a match's own page `replace` parts of that.
"""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.urls import reverse
from django.utils.dateformat import format as format_date

from leagues.matches.queries import ListedMatch, ListedSide, State
from leagues.models import Competition
from leagues.ranking.wording import figure
from scoring.engine.wording import listed

# With more games than this a card has room only for how many each side won.
MOST_SCORES = 4

# States that a public card leaves unsaid.
NOT_STARTED, FINISHED = "Not started", "Finished"

ABSENCES: dict[str, str] = {State.FORFEIT: "forfeit", State.WITHDRAWN: "withdrew"}


@dataclass(frozen=True)
class CardSide:
    name: str
    won: bool
    scores: list[str]
    absence: str


@dataclass(frozen=True)
class MatchCard:
    match: ListedMatch
    caption: str
    url: str
    badge: str
    # The badge's CSS class.
    tone: str
    sides: list[CardSide]
    sheets: list[str]


@dataclass(frozen=True)
class RoundCards:
    name: str
    night: date
    cards: list[MatchCard]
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


def card(
    competition: Competition, match: ListedMatch, *, live: bool = False, every_score: bool = False
) -> MatchCard:
    """Only a page that is redrawn after every hand may ask for `live` scores."""
    games = [game for game in match.begun_games if live or game.finished]
    sole_winner = sum(side.won for side in match.sides) == 1 and not match.has_withdrawal

    def shown(side: ListedSide) -> CardSide:
        scores = [figure(game.points[side.position]) for game in games if game.scored]
        too_many = len(games) > MOST_SCORES and not every_score
        if too_many or (len(scores) < len(games) and len(games) > 1):
            scores = [f"won {side.games_won}"]
        return CardSide(side.label, side.won and sole_winner, scores, ABSENCES.get(side.state, ""))

    badge = state(match, live=live)
    if badge == NOT_STARTED and match.postponed:
        badge = f"Moved from {format_date(match.scheduled_for, 'M j')}"
    return MatchCard(
        match=match,
        caption=match.where or "Match",
        url=match_url(competition, match),
        badge="" if badge in {NOT_STARTED, FINISHED} else badge,
        tone="error" if match.disputed else "warning" if match.playing else "",
        sides=list(map(shown, match.sides)),
        sheets=[reverse("game", args=[game.id]) for game in games],
    )


def state(match: ListedMatch, *, live: bool = True) -> str:
    if match.disputed:
        return "Disputed"
    if match.playing:
        hands = [game.hands_played + 1 for game in match.begun_games if not game.finished]
        return f"Hand {listed(hands)}" if hands and live else "Playing"
    if sum(side.won for side in match.sides) > 1:
        return "Drawn"
    return FINISHED if match.finished else NOT_STARTED


def match_url(competition: Competition, match: ListedMatch, route: str = "match") -> str:
    return competition.url(route, match.stage, match.number)
