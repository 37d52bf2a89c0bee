"""Where things go in the rating charts, in percentages, so that text keeps its size on a phone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain
from typing import NamedTuple, Self, TypeVar

from leagues.ranking.ratings.skills import AVERAGE_RATING, Rating

T = TypeVar("T")

MOST_POINTS = 120
"""On a phone that is a point every two or three pixels."""
_STEPS = (25, 50, 100, 200, 500, 1000, 5000)
_MOST_TICKS = 6
_TABLE_ROWS = 24


class Whisker(NamedTuple):
    """A rating and its interval on an axis, with the place of an average rating."""

    low: float
    value: float
    high: float
    average: float


@dataclass(frozen=True, slots=True)
class Axis:
    """Round numbers that take in some ratings, their intervals and the average."""

    ticks: range

    @classmethod
    def around(cls, ratings: Iterable[Rating]) -> Self:
        return cls.spanning(map(_marks, ratings))

    @classmethod
    def spanning(cls, marks: Iterable[Iterable[int]]) -> Self:
        ends = [AVERAGE_RATING, *chain.from_iterable(marks)]
        low, high = min(ends), max(ends)
        step = next((step for step in _STEPS if high - low < step * (_MOST_TICKS - 1)), _STEPS[-1])
        return cls(range(low // step * step, (high // step + 1) * step + 1, step))

    def place(self, value: int) -> float:
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)

    def height(self, value: int) -> float:
        """As `place`, but from the top, which is how SVG counts."""
        return round(100 - self.place(value), 1)

    def whisker(self, rating: Rating) -> Whisker:
        return Whisker(*map(self.place, (*_marks(rating), AVERAGE_RATING)))


class Point(NamedTuple):
    date: date
    rating: Rating


@dataclass(frozen=True, slots=True)
class HistoryChart:
    """`line` and `band` are the `points` of an SVG polyline and polygon in a 100 by 100 box."""

    line: str
    band: str
    ticks: tuple[tuple[int, float], ...]
    latest: Whisker
    table: tuple[Point, ...]
    """Evenly spaced nights, the first and the latest among them."""


def history_chart(points: Sequence[Point]) -> HistoryChart | None:
    """One night makes no line, and so no chart."""
    if len(points) < 2:
        return None
    marks = [_marks(point.rating) for point in points]
    axis = Axis.spanning(marks)
    start, length = points[0].date, points[-1].date - points[0].date
    line, top, bottom = [], [], []
    height = cache(lambda value: str(axis.height(value)))  # Hundreds of nights share few values.
    for (day, rating), (low, value, high) in zip(points, marks, strict=True):
        x = f"{100 * ((day - start) / length):.2f}"
        line.append(f"{x},{height(value)}")
        if rating.deviation is not None:
            top.append(f"{x},{height(high)}")
            bottom.append(f"{x},{height(low)}")

    return HistoryChart(
        line=" ".join(line),
        band=" ".join(top + bottom[::-1]),
        ticks=tuple((tick, axis.height(tick)) for tick in axis.ticks),
        latest=Whisker(*map(axis.height, (*marks[-1], AVERAGE_RATING))),
        table=evenly_spaced(points, _TABLE_ROWS),
    )


def evenly_spaced(items: Sequence[T], most: int) -> tuple[T, ...]:
    """All of them, or `most` of them that include the first and the last."""
    if len(items) <= most:
        return tuple(items)
    return tuple(items[at * (len(items) - 1) // (most - 1)] for at in range(most))


def _marks(rating: Rating) -> tuple[int, int, int]:
    low, value, high = rating.low, rating.value, rating.high
    return (value, value, value) if low is None or high is None else (low, value, high)
