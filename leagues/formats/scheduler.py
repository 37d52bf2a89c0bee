"""The one scheduler of a round robin: from a season as it stands to the rest of it.

It keeps what is settled or was fixed by hand, and moves as little else as it can. A season that
already fits its field and its calendar comes back as it was.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain, combinations, count, repeat
from typing import NamedTuple

from leagues.formats.packing import Fixture, Pair, Waiting, pack, pair_of
from leagues.formats.round_robin import round_robin


class SeasonRound(NamedTuple):
    number: int
    day: date
    fixtures: tuple[Fixture, ...]
    # It has begun or its night is over, so no match joins it or leaves it.
    keeps_matches: bool = False
    keeps_day: bool = False


@dataclass(frozen=True)
class Season:
    """Every two in a pool meet `cycles` times. Meeting one who has `withdrawn` is a walkover."""

    pools: Sequence[Sequence[int]]
    cycles: int
    rounds: Sequence[SeasonRound] = ()
    withdrawn: frozenset[int] = frozenset()
    # Matches that are in no round, such as an import's extra results.
    loose: Sequence[Fixture] = ()


@dataclass(frozen=True)
class Calendar:
    """Nights are weekly from the first. With `rounds_a_night` None, one night takes them all."""

    first_night: date
    rounds_a_night: int | None = 1
    skipped: frozenset[date] = frozenset()
    called_off: frozenset[date] = frozenset()
    earliest: date = date.min
    # A night that is back on, once for each round that it takes. The rounds after it move up.
    back_on: tuple[date, ...] = ()

    def allows(self, day: date) -> bool:
        return day >= self.earliest and day not in self.skipped and day not in self.called_off

    def nights_from(self, start: date) -> Iterator[date]:
        """`start`, and the weekly nights after it, less those that are not allowed."""
        following = start + timedelta(days=(self.first_night - start).days % 7 or 7)
        weekly = (following + timedelta(weeks=week) for week in count())
        return filter(self.allows, chain([start], weekly))


def rest_of_season(
    season: Season, calendar: Calendar, *, afresh: bool = False, redate: bool = False
) -> list[SeasonRound]:
    """All the season's rounds. New fixtures have no id, and those left out are to be deleted.

    A season with nothing settled or postponed is drawn whole if its field has changed, or if
    asked `afresh`, and then without those who withdrew. With `redate`, the rounds that can move
    start again from the first night.
    """
    playing = {entrant for pool in season.pools for entrant in pool}
    kept = [
        turn._replace(
            fixtures=tuple(f for f in turn.fixtures if f.settled or playing.issuperset(f.entrants))
        )
        for turn in season.rounds
        if turn.keeps_matches
    ]
    to_come = [turn for turn in season.rounds if not turn.keeps_matches]
    to_come.sort(key=lambda turn: (date.min if redate else turn.day, turn.number))
    drawn = _fixtures(season, kept, [turn.fixtures for turn in to_come], afresh=afresh)
    refilled = [turn._replace(fixtures=own) for turn, own in zip(to_come, drawn, strict=False)]
    rounds = kept + [turn for turn in refilled if turn.fixtures]
    last = max((turn.number for turn in rounds), default=0)
    extra = dict(enumerate(drawn[len(to_come) :], start=last + 1))
    return _off_called_off_nights(_dated(rounds, extra, calendar, redate=redate), calendar)


def _fixtures(
    season: Season,
    kept: list[SeasonRound],
    to_come: list[tuple[Fixture, ...]],
    *,
    afresh: bool,
) -> list[tuple[Fixture, ...]]:
    """The fixtures of each round to come, and of any more rounds that are needed."""
    owed = _meetings(season)
    listed = [(at, f) for at, own in enumerate(to_come) for f in own if not f.is_bye]
    settled = [f for f in chain(season.loose, (f for _, f in listed)) if f.settled]
    past = [fixture for turn in kept for fixture in turn.fixtures]
    owed.subtract(map(pair_of, past + settled))

    # Where two meet too often, a postponed match is the last to go.
    unsettled: list[Waiting] = [(at, fixture) for at, fixture in listed if not fixture.settled]
    unsettled.sort(key=lambda each: each[1].day is None)
    unsettled += [(None, fixture) for fixture in season.loose if not fixture.settled]
    placed: list[Waiting] = [(at, fixture) for at, fixture in listed if fixture.settled]
    disturbed: set[int] = set()
    for at, fixture in unsettled:
        if is_owed := owed[pair_of(fixture)] > 0:
            owed[pair_of(fixture)] -= 1
            placed.append((at, fixture))
        needs_a_round, is_dropped = is_owed and at is None, not is_owed and at is not None
        if needs_a_round or is_dropped:
            disturbed.update(fixture.entrants)
    owed = +owed
    # Release 1.0.0 lost walkovers in a redraw. They are not worth more nights unless asked for.
    drawn = {entrant for turn in season.rounds for f in turn.fixtures for entrant in f.entrants}
    if not afresh and all(pair & season.withdrawn and pair <= drawn for pair in owed):
        owed.clear()

    untouched = not (past or settled or season.loose or any(f.day for _, f in listed))
    if untouched and (afresh or owed or disturbed):
        season = _without_the_withdrawn(season)
        owed = _meetings(season)
        to_come, placed, disturbed = [() for _ in to_come], [], set()

    rounds: list[list[Fixture]] = [[] for _ in to_come]
    for pool in season.pools:
        for at, own in enumerate(_of_pool(season, pool, placed, owed, disturbed)):
            rounds += [[] for _ in range(at + 1 - len(rounds))]
            rounds[at] += own
    # A settled match between two pools was given to both.
    tables = [list(dict.fromkeys(own)) for own in rounds]
    before = chain(to_come, repeat(()))
    return [(*own, *_byes(season, own, was)) for own, was in zip(tables, before, strict=False)]


def _meetings(season: Season) -> Counter[Pair]:
    pairs = (pair for pool in season.pools for pair in combinations(pool, 2))
    return Counter(dict.fromkeys(map(frozenset, pairs), season.cycles))


def _without_the_withdrawn(season: Season) -> Season:
    """Unless that leaves nobody to meet, since a season with no rounds would lose its dates."""
    pools = [[each for each in pool if each not in season.withdrawn] for pool in season.pools]
    return replace(season, pools=pools) if any(len(pool) > 1 for pool in pools) else season


def _of_pool(
    season: Season,
    pool: Sequence[int],
    placed: list[Waiting],
    owed: Counter[Pair],
    disturbed: set[int],
) -> list[list[Fixture]]:
    members = set(pool)
    own = [(at, fixture) for at, fixture in placed if not members.isdisjoint(fixture.entrants)]
    missing = [two for two in combinations(pool, 2) for _ in range(owed[frozenset(two)])]
    if members.isdisjoint(disturbed) and (more := _last_rounds(season, pool, missing)) is not None:
        last = max((at for at, _ in own if at is not None), default=-1)
        rounds: list[list[Fixture]] = [[] for _ in range(last + 1)]
        for at, fixture in own:
            rounds[at or 0].append(fixture)
        return rounds + more
    # Sides alternate, so that nobody is always listed first.
    new = [(None, Fixture(two[::-1] if at % 2 else two)) for at, two in enumerate(missing)]
    return pack(pool, [*own, *new], season.withdrawn)


def _last_rounds(
    season: Season, pool: Sequence[int], missing: list[tuple[int, int]]
) -> list[list[Fixture]] | None:
    """The end of the pool's usual round robin, if that is exactly what is missing."""
    if not missing:
        return []
    draws = round_robin(pool, season.cycles)[-(len(missing) // (len(pool) // 2)) :]
    rounds = [[Fixture((*one, *other)) for one, other in draw.tables] for draw in draws]
    fits = Counter(map(pair_of, chain(*rounds))) == Counter(map(frozenset, missing))
    return rounds if fits else None


def _byes(season: Season, tables: list[Fixture], before: Sequence[Fixture]) -> Iterator[Fixture]:
    """A pool's one idle entrant has a bye. With several idle, the round is only a catch-up."""
    seated = {entrant for fixture in tables for entrant in fixture.entrants}
    known = {fixture.entrants: fixture for fixture in before if fixture.is_bye}
    for pool in season.pools:
        idle = tuple(entrant for entrant in pool if entrant not in seated)
        if len(idle) == 1 < len(pool):
            yield known.get(idle, Fixture(idle))


def _dated(
    rounds: list[SeasonRound],
    extra: dict[int, tuple[Fixture, ...]],
    calendar: Calendar,
    *,
    redate: bool,
) -> list[SeasonRound]:
    """Rounds take the season's dates in turn, so one that loses its date moves the rest back."""
    fixed = [turn for turn in rounds if turn.keeps_day]
    moving = [turn for turn in rounds if not turn.keeps_day]
    moving.sort(key=lambda turn: (date.min if redate else turn.day, turn.number))
    held = [] if redate else [*calendar.back_on, *(turn.day for turn in moving)]
    days = sorted(filter(calendar.allows, held))
    start = max([calendar.first_night, *(turn.day for turn in rounds if not redate)])
    if calendar.rounds_a_night is None:
        start = max(start, calendar.earliest)
    used = Counter([*days, *(turn.day for turn in fixed)])
    room = calendar.rounds_a_night or len(rounds) + len(extra)
    further = (day for day in calendar.nights_from(start) for _ in range(room - used[day]))
    dates = chain(days, further)
    dated = [turn._replace(day=next(dates)) for turn in moving]
    dated += [SeasonRound(number, next(dates), own) for number, own in extra.items()]
    return sorted(fixed + dated, key=lambda turn: turn.number)


def _off_called_off_nights(rounds: list[SeasonRound], calendar: Calendar) -> list[SeasonRound]:
    """A match that was postponed to a night that is now off goes to the next night."""
    days = sorted(filter(calendar.allows, {turn.day for turn in rounds}))

    def moved(fixture: Fixture) -> Fixture:
        if fixture.day is None or fixture.day not in calendar.called_off or fixture.started:
            return fixture
        later = (day for day in days if day > (fixture.day or day))
        return replace(fixture, day=next(chain(later, calendar.nights_from(fixture.day))))

    return [turn._replace(fixtures=tuple(map(moved, turn.fixtures))) for turn in rounds]
