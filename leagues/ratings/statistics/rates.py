"""A rate never travels without the count behind it."""

from typing import NamedTuple


class Rate(NamedTuple):
    """So many times, or points, out of so many chances."""

    total: int
    out_of: int

    @property
    def mean(self) -> float | None:
        return self.total / self.out_of if self.out_of else None

    @property
    def percent(self) -> int | None:
        return round(100 * self.total / self.out_of) if self.out_of else None

    @property
    def rest(self) -> "Rate":
        return Rate(self.out_of - self.total, self.out_of)
