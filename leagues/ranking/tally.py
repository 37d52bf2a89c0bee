"""What an entry has to its name, for one match or for many."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import fsum
from typing import NamedTuple

from leagues.ranking.settings import Measure, RankingSettings


def tidy(value: float) -> float:
    """Round away the error of binary fractions, which would otherwise break true ties."""
    return round(value, 6) + 0.0


class Credit(NamedTuple):
    """What one match, absence or night's total gave one entry."""

    night: date | None = None
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points_for: float = 0
    points_against: float = 0
    # The entry's points in each game that was really played.
    games: tuple[int, ...] = ()
    sets: int = 0
    opponents: tuple[int, ...] = ()
    is_night_total: bool = False


@dataclass(frozen=True, slots=True)
class Tally:
    """The columns of a table."""

    played: int
    won: int
    drawn: int
    lost: int
    league_points: float
    points_for: float
    points_against: float
    difference: float
    games: int
    average: float | None
    best_game: int | None
    sets: int

    def value(self, measure: Measure) -> float:
        match measure:
            case Measure.WINS:
                return self.won + self.drawn / 2
            case Measure.LEAGUE_POINTS:
                return self.league_points
            case Measure.TOTAL_POINTS:
                return self.points_for
            case Measure.AVERAGE:
                return self.average or 0
            case Measure.DIFFERENCE:
                return self.difference


def add_up(credits: Sequence[Credit], settings: RankingSettings) -> Tally:
    won = drawn = lost = sets = 0
    games: list[int] = []
    night_totals = []
    for credit in credits:
        won += credit.won
        drawn += credit.drawn
        lost += credit.lost
        sets += credit.sets
        games += credit.games
        if credit.is_night_total:
            night_totals.append(credit.points_for)
    points_for = fsum([credit.points_for for credit in credits])
    points_against = fsum([credit.points_against for credit in credits])
    # A night's total is not a game's score, so it is averaged only where there are no games.
    averaged: Sequence[float] = games or night_totals
    return Tally(
        played=won + drawn + lost + len(night_totals),
        won=won,
        drawn=drawn,
        lost=lost,
        league_points=won * settings.win + drawn * settings.draw + lost * settings.loss,
        points_for=tidy(points_for),
        points_against=tidy(points_against),
        difference=tidy(points_for - points_against),
        games=len(games),
        average=tidy(fsum(averaged) / len(averaged)) if averaged else None,
        best_game=max(games, default=None),
        sets=sets,
    )
