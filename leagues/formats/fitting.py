"""Puts matches that were played in another order than the schedule's on their own nights.

It clears their way, and leaves the meetings that are still owed to the scheduler.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from leagues.formats.packing import Fixture
from leagues.formats.scheduler import Season, SeasonRound
from leagues.limits import ROUNDS_IN_A_NIGHT


@dataclass(frozen=True)
class Fitted:
    season: Season
    # The new number of each round that stays, by its old one.
    numbers: dict[int, int]
    # The arrivals that have gone into another round, or into their first.
    moved: list[Fixture]


@dataclass(eq=False)
class _Round:
    day: date
    was: SeasonRound | None = None
    fixtures: list[Fixture] = field(default_factory=list)


def fit(season: Season, arrivals: Sequence[Fixture], *, today: date, redraws: bool) -> Fitted:
    """Each arrival has its `day`. One whose id the season has takes that fixture's place.

    Unless the scheduler `redraws` afterwards, no match is taken off to make room.
    """
    fitter = _Fitter(season, arrivals, redraws)
    return fitter.fitted(fitter.seat_movers(), today)


class _Fitter:
    def __init__(self, season: Season, arrivals: Sequence[Fixture], redraws: bool) -> None:
        self.season, self.redraws = season, redraws
        self.arrivals = {arrival.id: arrival for arrival in arrivals}
        self.rounds = [_Round(r.day, r, list(map(self._now, r.fixtures))) for r in season.rounds]
        self.loose = list(map(self._now, season.loose))
        # How many matches have left rounds to come, less how many have been taken off.
        self.room = 0

    def seat_movers(self) -> list[Fixture]:
        movers = sorted(self._take_movers(), key=_day)
        whole_round = max(sum(len(pool) // 2 for pool in self.season.pools), 1)
        latest = _day(movers[-1]) if movers else date.min
        all_played = all(mover.settled for mover in movers)
        if all_played and len(movers) >= whole_round:
            # The schedule was not being followed, so nobody is waiting to type these results.
            self._clear(lambda turn: turn.day <= latest)
        by_day = defaultdict(list)
        for turn in self.rounds:
            by_day[turn.day].append(turn)
        for mover in movers:
            self._seat(mover, by_day[_day(mover)])
        if all_played and self.room >= whole_round:
            self._clear(lambda turn: bool(turn.was and not turn.was.keeps_matches))
        for turn in self.rounds:
            self._mend_byes(turn)
        self.rounds = [
            turn
            for turn in self.rounds
            if turn.fixtures
            or not (turn.was and turn.was.fixtures)
            or (self.redraws and turn.day > latest)
        ]
        return movers

    def fitted(self, movers: list[Fixture], today: date) -> Fitted:
        numbers = [turn.was.number if turn.was else 0 for turn in self.rounds]
        if numbers != [turn.number for turn in self.season.rounds]:
            self.rounds.sort(key=lambda turn: turn.day)
            numbers = list(range(1, len(self.rounds) + 1))
        rounds, renumbered = [], dict[int, int]()
        for number, turn in zip(numbers, self.rounds, strict=True):
            own = tuple(replace(f, day=None) if f.day == turn.day else f for f in turn.fixtures)
            was = turn.was or SeasonRound(number, turn.day, ())
            begun = any(f.started and f.day is None for f in own) or turn.day < today
            keeps_matches = bool(own) and (was.keeps_matches or begun)
            keeps_day = bool(own) and (was.keeps_day or begun)
            rounds.append(SeasonRound(number, turn.day, own, keeps_matches, keeps_day))
            renumbered |= {was.number: number} if turn.was else {}
        return Fitted(replace(self.season, rounds=rounds, loose=self.loose), renumbered, movers)

    def _now(self, stored: Fixture) -> Fixture:
        arrival = self.arrivals.get(stored.id)
        return replace(arrival, entrants=stored.entrants) if arrival else stored

    def _take_movers(self) -> list[Fixture]:
        """A match that was postponed here, or made up after its night, stays in its round."""
        stored = {f.id: f for turn in self.season.rounds for f in turn.fixtures}
        known = stored.keys() | {fixture.id for fixture in self.loose}
        movers = [arrival for arrival in self.arrivals.values() if arrival.id not in known]
        played: defaultdict[date | None, set[int]] = defaultdict(set)
        placed = [(f.day or turn.day, f) for turn in self.rounds for f in turn.fixtures]
        for day, fixture in [*placed, *((f.day, f) for f in movers)]:
            played[day].update(fixture.entrants if _has_result(fixture) else ())
        for turn in self.rounds:
            followed = any(_has_result(f) and f.day in {None, turn.day} for f in turn.fixtures)
            for fixture in [f for f in turn.fixtures if f.id in self.arrivals]:
                was_away = followed and played[turn.day].isdisjoint(fixture.entrants)
                made_up = fixture.settled and was_away and _day(fixture) > turn.day
                if not made_up and fixture.day not in {turn.day, stored[fixture.id].day}:
                    turn.fixtures.remove(fixture)
                    movers.append(fixture)
                    self.room += bool(turn.was and not turn.was.keeps_matches)
        return movers

    def _can_go(self, fixture: Fixture) -> bool:
        return fixture.is_bye or (
            self.redraws and not fixture.settled and fixture.id not in self.arrivals
        )

    def _clear(self, wanted: Callable[[_Round], bool]) -> None:
        for turn in filter(wanted, self.rounds):
            if self.redraws and turn.was and not any(f.started for f in turn.was.fixtures):
                self._take_off(turn, [f for f in turn.fixtures if self._can_go(f) and not f.day])

    def _take_off(self, turn: _Round, fixtures: list[Fixture]) -> None:
        """The scheduler finds a round for each postponed match, and keeps its date."""
        turn.fixtures = [fixture for fixture in turn.fixtures if fixture not in fixtures]
        self.loose += [fixture for fixture in fixtures if fixture.day]
        self.room -= sum(not fixture.is_bye for fixture in fixtures)

    def _seat(self, mover: Fixture, that_night: list[_Round]) -> None:
        entrants = set(mover.entrants)
        for turn in that_night:
            in_the_way = [f for f in turn.fixtures if not entrants.isdisjoint(f.entrants)]
            if all(map(self._can_go, in_the_way)):
                self._take_off(turn, in_the_way)
                break
        else:
            if len(that_night) >= ROUNDS_IN_A_NIGHT:
                self.loose.append(mover)
                return
            turn = _Round(_day(mover))
            that_night.append(turn)
            self.rounds.append(turn)
        turn.fixtures.append(mover)

    def _mend_byes(self, turn: _Round) -> None:
        """A pool's one idle entrant has a bye, as in the scheduler's own rounds."""
        matches = [fixture for fixture in turn.fixtures if not fixture.is_bye]
        if not matches and turn.was and len(turn.was.fixtures) > len(turn.fixtures):
            turn.fixtures = []
        elif any(fixture.id in self.arrivals for fixture in matches):
            seated = {entrant for fixture in turn.fixtures for entrant in fixture.entrants}
            for pool in self.season.pools:
                idle = tuple(entrant for entrant in pool if entrant not in seated)
                playing = sum(len(f.entrants) for f in matches if f.entrants[0] in pool)
                if len(idle) == 1 and playing == len(pool) - 1 > 0:
                    turn.fixtures.append(Fixture(idle))


def _day(fixture: Fixture) -> date:
    assert fixture.day
    return fixture.day


def _has_result(fixture: Fixture) -> bool:
    return fixture.settled and not fixture.is_bye
