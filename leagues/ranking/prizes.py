"""Who wins what, to the cent. Every amount here is a whole number of cents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

# All of the pot, in hundredths of a percent.
WHOLE = 10_000


@dataclass(frozen=True, slots=True)
class Stake:
    """A fixed amount, or a share in hundredths of a percent."""

    amount: int = 0
    share: int = 0

    def of(self, pot: int) -> int:
        return self.amount + max(pot, 0) * self.share // WHOLE


@dataclass(frozen=True, slots=True)
class Placing:
    entry: int
    place: int
    division: str = ""
    consolation: bool = False


def apportion(cents: int, weights: Sequence[int]) -> list[int]:
    """Parts that add up exactly. Odd cents go to the largest remainders, then the earliest."""
    whole = sum(weights)
    parts = [cents * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda at: -(cents * weights[at] % whole))
    for at in by_remainder[: cents - sum(parts)]:
        parts[at] += 1
    return parts


def split(cents: int, entries: Sequence[int]) -> dict[int, int]:
    return dict(zip(entries, apportion(cents, [1] * len(entries)), strict=True))


def place_prizes(
    pot: int,
    stakes: Mapping[int, Stake],
    placings: Sequence[Placing],
    consolation_stakes: Mapping[int, Stake] = {},
) -> dict[Placing, int]:
    """What each placing wins, given the stake for each place.

    Each division pays every fixed amount. Shares are of what those leave of the pot, divided
    evenly among the divisions. Those who tie pool the prizes of the places that they cover.
    """
    order = attrgetter("consolation", "division", "place")
    ties = [list(tie) for _, tie in groupby(sorted(placings, key=order), order)]
    covered = [
        [
            (consolation_stakes if tie[0].consolation else stakes).get(place, Stake())
            for place in range(tie[0].place, tie[0].place + len(tie))
        ]
        for tie in ties
    ]
    amounts = [sum(stake.amount for stake in own) for own in covered]
    shares = [sum(stake.share for stake in own) for own in covered]
    divisions = max(len({placing.division for placing in placings}), 1)
    unshared = max(WHOLE * divisions - sum(shares), 0)
    *from_shares, _ = apportion(max(pot - sum(amounts), 0), [*shares, unshared])
    return {
        placing: cents
        for tie, amount, share in zip(ties, amounts, from_shares, strict=True)
        for placing, cents in zip(tie, apportion(amount + share, [1] * len(tie)), strict=True)
        if amount + share
    }
