"""Proves who is in or out whatever happens, and how many wins are enough.

Every tie counts against the claim. Each shortcut allows more endings than there are, so that it
can miss a claim and never make a false one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, islice, product
from math import prod
from typing import NamedTuple

from leagues.formats.deciding import Decide
from leagues.ranking.race.endings import Endings, OpenMatch
from leagues.ranking.race.outlook import Need, Status
from leagues.ranking.race.season import Season

# Past these a search gives up, and proves nothing.
MOST_RIVALS, MOST_MEETINGS, MOST_STEPS = 12, 40, 500
# With more matches left, an entry is not told what it needs.
MOST_OWN_MATCHES = 8
# With more ways to share out its wins, they are not tried one by one.
MOST_OWN_ENDINGS = 64

# How far short of the most that it could gain each side of a match falls.
_Shortfall = tuple[float, float]


class _Worst(NamedTuple):
    """With so many wins in a match: the least that an entry gains, and its opponent's shortfall."""

    wins: int
    gain: float
    shortfall: float


class _Own(NamedTuple):
    match: OpenMatch
    opponent: int
    worst: tuple[_Worst, ...]
    most_wins: int


class Proofs:
    def __init__(self, season: Season) -> None:
        self.season = season
        # To be out is to be surely in the bottom places: the same question, upside down.
        self._top, self._bottom = _Chase(season, 1), _Chase(season, -1)

    def status(self, entry: int) -> Status:
        if entry not in self.season.divisions:
            return Status.OUT
        each, extra = self.season.shares
        if not self._top.can_be_caught(entry, each):
            return Status.IN
        below = len(self._top.rivals(entry)) + 1 - each - bool(extra)
        return Status.OPEN if self._bottom.can_be_caught(entry, below) else Status.OUT

    def need(self, entry: int) -> Need | None:
        """The fewest wins that are proved to put an open entry in, however it gets them."""
        own, settings = self._top.own[entry], self.season.settings
        if len(own) > MOST_OWN_MATCHES:
            return None
        most = sum(each.most_wins for each in own)
        unsafe = (
            wins
            for wins, gain, shortfalls in _own_endings(own)
            if self._top.can_be_caught(entry, self.season.shares.each, gain, shortfalls)
        )
        if (wins := next(unsafe, 0) + 1) > most:
            return None
        matches = [each.match for each in own]
        disputed = any(match.disputed for match in matches)
        if settings.wins_count == "matches" or all(match.length == 1 for match in matches):
            return Need(wins, len(own), disputed=disputed)
        may_stop = any(match.decided_by is Decide.BEST_OF for match in matches)
        return Need(wins, None if may_stop else most, in_games=True, disputed=disputed)


class _Chase:
    """Whether rivals can finish level with an entry or above it, with scores times `sign`."""

    def __init__(self, season: Season, sign: int) -> None:
        self._division_of = season.divisions
        self._members = defaultdict(list)
        for entry, division in season.divisions.items():
            self._members[division].append(entry)
        scores = {entry: [sign * each for each in season.score(entry)] for entry in season.rows}
        self._banked = {entry: min(each) for entry, each in scores.items()}
        self._most = {entry: max(each) for entry, each in scores.items()}
        self._at_stake = dict.fromkeys(scores, 0.0)
        self.own = defaultdict[int, list[_Own]](list)
        self._meetings = defaultdict[tuple[int, int], list[tuple[_Shortfall, ...]]](list)
        for match, endings in zip(season.matches, season.endings, strict=True):
            self._meetings[match.sides].append(_shortfalls(endings, sign))
            for side, entry in enumerate(match.sides):
                least, most, worst, most_wins = _for_side(endings, sign, side)
                self._most[entry] += most
                self._at_stake[entry] += most - least
                self.own[entry].append(_Own(match, match.sides[1 - side], worst, most_wins))

    def rivals(self, entry: int) -> list[int]:
        return [other for other in self._members[self._division_of[entry]] if other != entry]

    def can_be_caught(
        self,
        entry: int,
        count: int,
        gain: float | None = None,
        shortfalls: Mapping[int, float] | None = None,
    ) -> bool:
        """By `count` rivals at once. Without a `gain`, its own matches go as badly as they can."""
        if gain is None:
            gain = sum(min(worst.gain for worst in each.worst) for each in self.own[entry])
        score, lost = self._banked[entry] + gain, shortfalls or {}
        room = {
            other: self._most[other] - lost.get(other, 0) - score for other in self.rivals(entry)
        }
        if (spare := sum(each >= 0 for each in room.values()) - count) < 0:
            return False
        # Each could catch it alone, but they may have to take wins from each other.
        close = {other: each for other, each in room.items() if 0 <= each < self._at_stake[other]}
        if not spare < len(close) <= MOST_RIVALS:
            return True
        meetings = [
            (sides, options)
            for pair in combinations(sorted(close, key=close.__getitem__), 2)
            for sides in (pair, (pair[1], pair[0]))
            for options in self._meetings.get(sides, ())
        ]
        if len(meetings) > MOST_MEETINGS:
            return True
        steps = list(islice(_search(meetings, close, spare), MOST_STEPS))
        return steps[-1] or len(steps) == MOST_STEPS


def _search(
    meetings: list[tuple[tuple[int, int], tuple[_Shortfall, ...]]],
    room: dict[int, float],
    spare: int,
) -> Iterator[bool]:
    """False for each step, and True for a last one at which only `spare` have run out of room."""
    waiting = [(0, room)]
    while waiting:
        played, room = waiting.pop()
        is_possible = sum(each < 0 for each in room.values()) <= spare
        if is_possible and played == len(meetings):
            yield True
            return
        yield False
        if is_possible:
            (a, b), options = meetings[played]
            after = [room | {a: room[a] - first, b: room[b] - second} for first, second in options]
            after.sort(key=lambda left: min(left[a], left[b]))
            waiting += [(played + 1, left) for left in after]


def _own_endings(own: list[_Own]) -> Iterator[tuple[int, float, dict[int, float]]]:
    """An entry's wins, the most first, each with its gain and its opponents' shortfalls."""

    def by_opponent(shortfalls: list[float]) -> dict[int, float]:
        totals = defaultdict[int, float](float)
        for each, shortfall in zip(own, shortfalls, strict=True):
            totals[each.opponent] += shortfall
        return totals

    if prod(len(each.worst) for each in own) <= MOST_OWN_ENDINGS:
        ways = [(sum(w.wins for w in way), way) for way in product(*(each.worst for each in own))]
        for wins, way in sorted(ways, reverse=True):
            yield wins, sum(w.gain for w in way), by_opponent([w.shortfall for w in way])
        return
    least = {0: 0.0}
    for each in own:
        sums = ((wins + w.wins, gain + w.gain) for wins, gain in least.items() for w in each.worst)
        least = dict(sorted(sums, reverse=True))
    for wins, gain in least.items():
        # Any one opponent may have taken all the wins that it dropped.
        dropped = max(least) - wins
        ways_of = ([w for w in e.worst if w.wins >= e.worst[-1].wins - dropped] for e in own)
        yield wins, gain, by_opponent([min(w.shortfall for w in way) for way in ways_of])


@lru_cache(maxsize=1024)
def _for_side(
    endings: Endings, sign: int, side: int
) -> tuple[float, float, tuple[_Worst, ...], int]:
    """Its least and most gain, its worst for each number of wins, and its most wins by play."""
    rows = [(e.wins[side], sign * e.gains[side], sign * e.gains[1 - side]) for e in endings]
    gains, theirs = [gain for _, gain, _ in rows], max(other for _, _, other in rows)
    worst = tuple(
        _Worst(
            count,
            min(gain for wins, gain, _ in rows if wins == count),
            theirs - max(other for wins, _, other in rows if wins == count),
        )
        for count in sorted({wins for wins, _, _ in rows})
    )
    return min(gains), max(gains), worst, max(ending.wins[side] for ending in endings.played)


@lru_cache(maxsize=1024)
def _shortfalls(endings: Endings, sign: int) -> tuple[_Shortfall, ...]:
    """Leaves out any ending that another betters for both sides."""
    first, second = (_for_side(endings, sign, side)[1] for side in (0, 1))
    kept: list[_Shortfall] = []
    for pair in sorted((first - sign * e.gains[0], second - sign * e.gains[1]) for e in endings):
        if not kept or pair[1] < kept[-1][1]:
            kept.append(pair)
    return tuple(kept)
