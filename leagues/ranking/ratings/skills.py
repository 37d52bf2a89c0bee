"""The solver's answers, the ratings and chances read from them, and their stored form."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import isnan, prod, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from leagues.ranking.ratings.games import Side

DEFAULT_PRIOR = 0.04
PROVISIONAL_BELOW = 40
AVERAGE_RATING = 1500
POINTS_PER_SKILL = 2000
_Z_90 = NormalDist().inv_cdf(0.95)

_NIGHT_TYPES = "qffi"
_PAIR_TYPES = "qqffi"


@dataclass(frozen=True, slots=True)
class Rating:
    """The skill of a player or a pair. `deviation` is None where it was too costly to find."""

    skill: float
    deviation: float | None
    games: int

    @property
    def value(self) -> int:
        return shown(self.skill)

    @property
    def low(self) -> int | None:
        """The bottom of the 90% interval."""
        return None if self.deviation is None else shown(self.skill - _Z_90 * self.deviation)

    @property
    def high(self) -> int | None:
        """The top of the 90% interval."""
        return None if self.deviation is None else shown(self.skill + _Z_90 * self.deviation)

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_BELOW


def shown(skill: float) -> int:
    return round(AVERAGE_RATING + POINTS_PER_SKILL * skill)


def chance_of(gap: float, hands: float, variance: float = 0) -> float:
    """Of winning, for a side thought to be stronger by `gap`, an estimate with that variance."""
    return NormalDist().cdf(gap / sqrt(1 / hands + variance))


class Move(NamedTuple):
    rating: Rating
    change: int


@dataclass(frozen=True, slots=True)
class NightSkills:
    """Everyone who had played by the end of one night, as columns in order of player."""

    date: date
    players: Sequence[int]
    skills: Sequence[float]
    deviations: Sequence[float]
    games: Sequence[int]

    def position(self, player: int) -> int | None:
        at = bisect_left(self.players, player)
        return at if at < len(self.players) and self.players[at] == player else None

    def rating(self, player: int) -> Rating | None:
        at = self.position(player)
        if at is None:
            return None
        deviation = self.deviations[at]
        return Rating(self.skills[at], None if isnan(deviation) else deviation, self.games[at])

    def moves_since(self, previous: "NightSkills | None" = None) -> dict[int, Move]:
        """For everyone who has played since. A newcomer starts from average."""
        moves = {}
        for player in self.players:
            before = (previous and previous.rating(player)) or Rating(0, None, 0)
            after = self.rating(player)
            if after and after.games > before.games:
                moves[player] = Move(after, after.value - before.value)
        return moves


@dataclass(frozen=True, slots=True)
class PairSkills:
    """Every two players who have been a side, as columns. A pair's skill is the sum of theirs."""

    firsts: Sequence[int] = ()
    seconds: Sequence[int] = ()
    skills: Sequence[float] = ()
    deviations: Sequence[float] = ()
    games: Sequence[int] = ()

    def ratings(self) -> dict[tuple[int, int], Rating]:
        pairs = zip(self.firsts, self.seconds, strict=True)
        return dict(zip(pairs, map(Rating, self.skills, self.deviations, self.games), strict=True))

    def rating(self, one: int, other: int) -> Rating | None:
        first, second = sorted((one, other))
        for at in range(bisect_left(self.firsts, first), bisect_left(self.firsts, first + 1)):
            if self.seconds[at] == second:
                return Rating(self.skills[at], self.deviations[at], self.games[at])
        return None


@dataclass(frozen=True, slots=True)
class Forecast:
    """What the latest night says about games to come. A newcomer is taken to be average.

    `covariance` is the lower triangle over `night.players`, row after row. A very large club has
    none, and its players' errors are treated as independent.
    """

    night: NightSkills
    covariance: Sequence[float]
    prior: float

    def strength(self, side: Iterable[int]) -> float:
        return sum(rating.skill for rating in map(self.night.rating, side) if rating)

    def chance(self, first: Side, second: Side, *, hands: float) -> float:
        """The chance that `first` beats `second` in a game that typically lasts `hands`."""
        gap = self.strength(first) - self.strength(second)
        return chance_of(gap, hands, self._variance(first, second))

    def chances(self, sides: Sequence[Side], *, hands: float) -> list[float]:
        """Each side's chance of finishing on top."""
        if len(sides) == 2:
            first = self.chance(sides[0], sides[1], hands=hands)
            return [first, 1 - first]
        # Half of a margin's noise is each side's. Average over how well the side might play.
        forms = [
            NormalDist(self.strength(side), sqrt(0.5 / hands + self._variance(side, ())))
            for side in sides
        ]
        tops = [
            sum(
                prod(other.cdf(played) for other in forms if other is not form)
                for played in form.quantiles(100)
            )
            for form in forms
        ]
        return [top / sum(tops) for top in tops]

    def _variance(self, first: Side, second: Side) -> float:
        """Of the gap in strength between two sides."""
        signed = [(player, 1) for player in first] + [(player, -1) for player in second]
        known = [(at, sign) for p, sign in signed if (at := self.night.position(p)) is not None]
        newcomers = (len(signed) - len(known)) * self.prior**2
        return newcomers + sum(a * b * self._covariance(i, j) for i, a in known for j, b in known)

    def _covariance(self, i: int, j: int) -> float:
        if self.covariance:
            column, row = sorted((i, j))
            return self.covariance[row * (row + 1) // 2 + column]
        return self.night.deviations[i] ** 2 if i == j else 0.0


@dataclass(frozen=True, slots=True)
class History:
    """A club's ratings after each night, oldest first, with more detail for the latest."""

    nights: tuple[NightSkills, ...] = ()
    pairs: PairSkills = PairSkills()
    covariance: Sequence[float] = ()


class Suggestion(NamedTuple):
    pairs: tuple[Side, ...]
    """The strongest first, so that neighbours make the closest tables."""
    spare: int | None


def even_pairs(skills: Mapping[int, float]) -> Suggestion:
    """Pair the best with the weakest, and so on inwards, leaving the middle one of an odd count.

    No other pairing of the same people has a smaller gap between its strongest and weakest pair.
    """
    order = sorted(skills, key=lambda player: (-skills[player], player))
    half = len(order) // 2
    pairs = [(order[place], order[-1 - place]) for place in range(half)]
    pairs.sort(key=lambda pair: -skills[pair[0]] - skills[pair[1]])
    return Suggestion(tuple(pairs), order[half] if len(order) % 2 else None)


def pack_night(night: NightSkills) -> bytes:
    return _pack(_NIGHT_TYPES, (night.players, night.skills, night.deviations, night.games))


def unpack_night(day: date, packed: bytes) -> NightSkills:
    return NightSkills(day, *_unpack(_NIGHT_TYPES, packed))


def unpack_rating(packed: bytes, player: int) -> Rating | None:
    """One player's rating from a packed night, without unpacking everyone's."""
    count = len(packed) // 20  # As `_NIGHT_TYPES`: 8 bytes for a player, then three columns of 4.
    players = memoryview(packed)[: 8 * count].cast("q")
    at = bisect_left(players, player)
    if at == count or players[at] != player:
        return None
    skill, deviation, _ = memoryview(packed).cast("f")[2 * count + at :: count]
    games = memoryview(packed).cast("i")[4 * count + at]
    return Rating(skill, None if isnan(deviation) else deviation, games)


def pack_pairs(pairs: PairSkills) -> bytes:
    columns = (pairs.firsts, pairs.seconds, pairs.skills, pairs.deviations, pairs.games)
    return _pack(_PAIR_TYPES, columns)


def unpack_pairs(packed: bytes) -> PairSkills:
    return PairSkills(*_unpack(_PAIR_TYPES, packed))


def pack_covariance(covariance: Sequence[float]) -> bytes:
    return array("f", covariance).tobytes()


def unpack_covariance(packed: bytes) -> Sequence[float]:
    return array("f", packed)


def _pack(types: str, columns: Iterable[Sequence[Any]]) -> bytes:
    """Columns of numbers as one run of bytes, so that a night's ratings are one database row."""
    return b"".join(array(code, each).tobytes() for code, each in zip(types, columns, strict=True))


def _unpack(types: str, packed: bytes) -> list["array[Any]"]:
    columns = [array(code) for code in types]
    rows = len(packed) // sum(column.itemsize for column in columns)
    start = 0
    for column in columns:
        end = start + rows * column.itemsize
        column.frombytes(packed[start:end])
        start = end
    return columns
