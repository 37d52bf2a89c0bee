"""A finished game, as one of the people who sat in it would tell it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from leagues.core.scorelines import scoreline
from leagues.models import Seat
from leagues.ratings.statistics.records import Result, results_of

_OUTCOMES = {Result.WON: "Won", Result.DRAWN: "Drew", Result.LOST: "Lost"}


@dataclass(frozen=True)
class ToldGame:
    date: date
    competition: str
    url: str
    outcome: str
    score: str
    partners: str
    opponents: str
    substitute_for: str


def told_games(seats: Iterable[Seat]) -> list[ToldGame]:
    """Select each seat's game, competition and `substitute_for` along with it."""
    return [_told(seat) for seat in seats]


def _told(seat: Seat) -> ToldGame:
    game = seat.link.game
    others = [side for side in range(len(game.sides)) if side != seat.side]
    result = results_of(len(game.sides), tuple(game.winners), game.reason)[seat.side]
    beside = (name for at, name in enumerate(game.sides[seat.side]) if at != seat.position)
    return ToldGame(
        date=seat.link.date,
        competition=seat.link.competition.name,
        url=game.get_absolute_url(),
        outcome=_OUTCOMES[result],
        score=scoreline([game.totals[side] for side in (seat.side, *others)]),
        partners=" & ".join(beside),
        opponents=", ".join(game.side_names[side] for side in others),
        substitute_for=seat.substitute_for.name if seat.substitute_for else "",
    )
