"""The solver's answers, and the ratings and chances that people read from them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import isnan, sqrt
from statistics import NormalDist

from leagues.ranking.ratings.games import Side

DEFAULT_PRIOR = 0.04
HALF_LIFE_DAYS = 52 * 7
PROVISIONAL_BELOW = 40
AVERAGE_RATING = 1500
POINTS_PER_SKILL = 2000
_Z_90 = NormalDist().inv_cdf(0.95)


@dataclass(frozen=True, slots=True)
class Rating:
    """The skill of a player or a pair. `deviation` is None where it was too costly to find."""

    skill: float
    deviation: float | None
    games: int

    @property
    def value(self) -> int:
        return _shown(self.skill)

    @property
    def low(self) -> int | None:
        """The bottom of the 90% interval."""
        return None if self.deviation is None else _shown(self.skill - _Z_90 * self.deviation)

    @property
    def high(self) -> int | None:
        """The top of the 90% interval."""
        return None if self.deviation is None else _shown(self.skill + _Z_90 * self.deviation)

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_BELOW


def _shown(skill: float) -> int:
    return round(AVERAGE_RATING + POINTS_PER_SKILL * skill)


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

    `covariance` is the square matrix over `night.players`, row after row. A very large club has
    none, and its players' errors are treated as independent.
    """

    night: NightSkills
    covariance: Sequence[float]
    prior: float

    def strength(self, side: Iterable[int]) -> float:
        return sum(rating.skill for rating in map(self.night.rating, side) if rating)

    def chance(self, first: Side, second: Side, *, hands: float) -> float:
        """The chance that `first` beats `second` in a game that typically lasts `hands`."""
        signed = [(player, 1) for player in first] + [(player, -1) for player in second]
        known = [(at, sign) for p, sign in signed if (at := self.night.position(p)) is not None]
        variance = (len(signed) - len(known)) * self.prior**2
        variance += sum(a * b * self._covariance(i, j) for i, a in known for j, b in known)
        gap = self.strength(first) - self.strength(second)
        return NormalDist().cdf(gap / sqrt(1 / hands + variance))

    def _covariance(self, i: int, j: int) -> float:
        if self.covariance:
            return self.covariance[i * len(self.night.players) + j]
        return self.night.deviations[i] ** 2 if i == j else 0.0


@dataclass(frozen=True, slots=True)
class History:
    """A club's ratings after each night, oldest first, with more detail for the latest."""

    nights: tuple[NightSkills, ...] = ()
    pairs: PairSkills = PairSkills()
    covariance: Sequence[float] = ()
