"""A stage's results as the standings need them, whole or for a period. Entries are plain ids."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

from leagues.ranking.settings import RankingSettings

DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Entrant:
    """An entry, and the rounds for which it was there. `None` is no limit."""

    id: int
    division: str = ""
    first_round: int | None = None
    last_round: int | None = None
    voided: bool = False


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    night: date | None = None
    # An organiser closed it, or its night is over and left nothing to play.
    closed: bool = False


class Side(NamedTuple):
    entries: tuple[int, ...]
    forfeited: bool = False
    # It had left the stage by the time this match came round.
    withdrawn: bool = False


class GameScore(NamedTuple):
    """A finished game. Sides are counted in the order of its match's sides."""

    # Empty if only the winner was recorded.
    points: tuple[int, ...]
    winners: tuple[int, ...]
    # Empty if only the final score was recorded.
    sets: tuple[int, ...] = ()


class MatchResult(NamedTuple):
    """A match. With one side it is a bye or a sit-out; with no winners it is not over yet."""

    sides: tuple[Side, ...]
    games: tuple[GameScore, ...] = ()
    winners: tuple[int, ...] = ()
    round: int | None = None
    # The night on which it was played.
    night: date | None = None
    sit_out: bool = False
    # Its round's night, if it was postponed or brought forward.
    moved_from: date | None = None
    # A match that took several nights is one of these for each, and only the last has winners.
    # This is true of all but the first.
    resumed: bool = False

    @property
    def scheduled_for(self) -> date | None:
        return self.moved_from or self.night

    @property
    def present(self) -> list[int]:
        return [at for at, side in enumerate(self.sides) if not (side.forfeited or side.withdrawn)]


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
    # Matches before the period. They score nothing in it, but an average may be taken over them.
    earlier: tuple[MatchResult, ...] = ()
    # Rounds outside the period that have begun. A match of theirs may have been moved into it.
    begun_outside: frozenset[int] = frozenset()

    def begun_rounds(self) -> list[Round]:
        """The rounds whose byes and absences count: a schedule alone scores nothing."""
        played = {match.round for match in self.matches if match.games and not match.moved_from}
        begun = (turn for turn in self.rounds if turn.closed or turn.number in played)
        return sorted(begun, key=lambda turn: turn.number)

    def begun_numbers(self) -> frozenset[int]:
        return self.begun_outside.union(turn.number for turn in self.begun_rounds())

    def begun_nights(self) -> list[date]:
        played = (match.night for match in self.matches if match.games and match.night)
        return sorted({*self.regular_nights(), *played})

    def regular_nights(self) -> list[date]:
        """The begun nights, less any date on which only moved matches were played."""
        nights = {turn.night for turn in self.begun_rounds()}
        nights.update(match.night for match in self.matches if match.games and not match.moved_from)
        nights.update(total.night for total in self.night_totals)
        return sorted(night for night in nights if night)


def as_of_round(results: Results, number: int) -> Results:
    """The results up to and including a round. A moved match counts from its own night."""
    rounds = tuple(turn for turn in results.rounds if turn.number <= number)
    last_night = max((turn.night for turn in rounds if turn.night), default=date.max)
    dated = between(results, date.min, last_night)
    unmoved = (match for match in results.matches if not match.moved_from)
    in_rounds = (m for m in unmoved if m.round is not None and m.round <= number)
    outside_rounds = (m for m in dated.matches if m.round is None or m.moved_from)
    return replace(
        dated,
        rounds=rounds,
        matches=(*in_rounds, *outside_rounds),
        adjustments=tuple(change for change in results.adjustments if change.round <= number),
    )


def between(results: Results, first: date, last: date, *, as_scheduled: bool = False) -> Results:
    """The results from one night to another. Whatever has no date belongs to the start.

    A moved match belongs to the night on which it was played, or `as_scheduled` to its round's.
    """

    def within(night: date | None) -> bool:
        return first <= (night or date.min) <= last

    matches, earlier = [], []
    for match in results.matches:
        if within(match.scheduled_for if as_scheduled else match.night):
            matches.append(match)
        elif (match.night or date.min) <= last:
            earlier.append(match)
    rounds = tuple(turn for turn in results.rounds if within(turn.night))
    return replace(
        results,
        earlier=(*results.earlier, *earlier),
        begun_outside=results.begun_numbers().difference(turn.number for turn in rounds),
        rounds=rounds,
        matches=tuple(matches),
        adjustments=tuple(change for change in results.adjustments if within(change.night)),
        night_totals=tuple(total for total in results.night_totals if within(total.night)),
    )


def half(results: Results, settings: RankingSettings, number: int) -> Results:
    """The first or second half. Of an odd number of nights, the first half has the extra one."""
    scheduled = {turn.night for turn in results.rounds}
    scheduled.update(match.scheduled_for for match in results.matches)
    scheduled.update(total.night for total in results.night_totals)
    nights = sorted(night for night in scheduled if night)
    middle = nights[(len(nights) + 1) // 2] if len(nights) > 1 else date.max
    start = max(settings.second_half_starts or middle, date.min + DAY)
    if number == 1:
        return between(results, date.min, start - DAY, as_scheduled=True)
    return between(results, start, date.max, as_scheduled=True)


def before_latest(results: Results) -> Results | None:
    """The results before the latest round (or night, where there are no rounds), if any."""
    if len(rounds := results.begun_rounds()) > 1:
        return as_of_round(results, rounds[-2].number)
    if len(nights := results.begun_nights()) > 1:
        return between(results, date.min, nights[-2])
    return None
