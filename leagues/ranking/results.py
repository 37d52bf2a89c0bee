"""Everything that happened in a stage, as the standings need it. Entries are plain numbers."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Entrant:
    """An entry, and the rounds for which it was there. `None` is no limit."""

    id: int
    division: str = ""
    first_round: int | None = None
    last_round: int | None = None
    voided: bool = False

    @property
    def withdrawn(self) -> bool:
        return self.voided or self.last_round is not None


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    night: date | None = None
    closed: bool = False


class Side(NamedTuple):
    entries: tuple[int, ...]
    forfeited: bool = False
    # It had left the stage by the time this match came round.
    withdrawn: bool = False

    @property
    def absent(self) -> bool:
        return self.forfeited or self.withdrawn


class GameScore(NamedTuple):
    """A finished game. Sides are counted in the order of its match's sides."""

    points: tuple[int, ...]
    winners: tuple[int, ...]
    sets: tuple[int, ...] = ()


class MatchResult(NamedTuple):
    """A match. With one side it is a bye or a sit-out; with no winners it is not over yet."""

    sides: tuple[Side, ...]
    games: tuple[GameScore, ...] = ()
    winners: tuple[int, ...] = ()
    round: int | None = None
    night: date | None = None
    sit_out: bool = False

    @property
    def present(self) -> list[int]:
        return [index for index, side in enumerate(self.sides) if not side.absent]


@dataclass(frozen=True, slots=True)
class Adjustment:
    """Standings points added or deducted by an organiser."""

    entry: int
    points: float
    reason: str
    round: int = 1
    night: date | None = None


@dataclass(frozen=True, slots=True)
class NightTotal:
    """An entry's points for a night, with no games behind them."""

    entry: int
    night: date
    points: int


@dataclass(frozen=True, slots=True)
class Results:
    entrants: tuple[Entrant, ...]
    matches: tuple[MatchResult, ...] = ()
    rounds: tuple[Round, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    night_totals: tuple[NightTotal, ...] = ()
    # Ties that an organiser has decided, each best first, the newest last.
    decisions: tuple[tuple[int, ...], ...] = ()

    def begun_rounds(self) -> list[Round]:
        """The rounds whose byes and absences count: a schedule alone scores nothing."""
        played = {match.round for match in self.matches if match.games}
        begun = (turn for turn in self.rounds if turn.closed or turn.number in played)
        return sorted(begun, key=lambda turn: turn.number)

    def scheduled_nights(self) -> list[date]:
        nights = {turn.night for turn in self.rounds}
        nights.update(match.night for match in self.matches)
        nights.update(total.night for total in self.night_totals)
        return sorted(night for night in nights if night)

    def begun_nights(self) -> list[date]:
        nights = {turn.night for turn in self.begun_rounds()}
        nights.update(match.night for match in self.matches if match.games)
        nights.update(total.night for total in self.night_totals)
        return sorted(night for night in nights if night)
