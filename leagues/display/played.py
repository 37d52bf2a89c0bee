"""A finished game, as one of the people who sat in it would tell it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from leagues.models import Seat
from leagues.scorelines import scoreline


@dataclass(frozen=True)
class PlayedGame:
    date: date
    competition: str
    url: str
    outcome: str
    score: str
    partners: str
    opponents: str
    substitute_for: str


def played_games(seats: Iterable[Seat]) -> list[PlayedGame]:
    """Select each seat's game, competition and `substitute_for` along with it."""
    return [_played(seat) for seat in seats]


def _played(seat: Seat) -> PlayedGame:
    game = seat.link.game
    others = [side for side in range(len(game.sides)) if side != seat.side]
    shared = len(game.winners) > 1
    beside = (name for at, name in enumerate(game.sides[seat.side]) if at != seat.position)
    return PlayedGame(
        date=seat.link.date,
        competition=seat.link.match.stage.competition.name,
        url=game.get_absolute_url(),
        outcome="Lost" if seat.side not in game.winners else "Drew" if shared else "Won",
        score=scoreline([game.totals[side] for side in (seat.side, *others)]),
        partners=" & ".join(beside),
        opponents=", ".join(game.side_names[side] for side in others),
        substitute_for=seat.substitute_for.name if seat.substitute_for else "",
    )
