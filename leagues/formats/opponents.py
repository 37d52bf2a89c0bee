"""The second half of a rotation draw: spreading opponents, by simulated annealing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product
from random import Random

from leagues.formats.draw import Draw, Seating, Side

# Each meeting adds its weight to a total for those two players, and costs its weight times the
# total before it. So opposing someone twice is worse than opposing an old partner.
_OPPONENT, _PARTNER = 4, 1
_REPEATED_PARTNER = 1000
_TEMPERATURE = 5.0


def spread_opponents(
    rounds: Sequence[Draw],
    *,
    played: Sequence[Draw],
    fixed: Collection[int],
    steps: int,
    chance: Random,
) -> tuple[Draw, ...]:
    """Trade seats between tables so that people meet as evenly as `steps` tries can find.

    It never repeats a partnership, changes who sits out or plays alone, or moves the `fixed`.
    """
    search = _Search(rounds, played, frozenset(fixed))
    before = search.cost
    rescan_every = 20 * len(rounds) * len(rounds[0].tables)
    for step in range(steps if len(rounds[0].tables) > 1 else 0):
        if not search.cost:
            break
        if step % rescan_every == 0:
            search.find_repeats()
        # Start at 0: in a large field, improving trades alone reach a perfect draw.
        search.try_a_trade(chance, _TEMPERATURE * (1 - step / steps) if step > steps // 8 else 0)
    if search.cost >= before:
        return tuple(rounds)
    return tuple(
        Draw(tuple(map(tuple, tables)), draw.out)
        for tables, draw in zip(search.rounds, rounds, strict=True)
    )


class _Search:
    def __init__(self, rounds: Sequence[Draw], played: Sequence[Draw], fixed: frozenset[int]):
        self.rounds = [[list(table) for table in draw.tables] for draw in rounds]
        self.fixed = fixed
        self.known: defaultdict[int, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        self.partnered: Counter[frozenset[int]] = Counter()
        for draw in played:
            for table in draw.tables:
                self._seat(table, 1)
        self.cost = sum(self._seat(table, 1) for draw in rounds for table in draw.tables)
        self.repeats: list[tuple[list[list[Side]], list[Side]]] = []

    def find_repeats(self) -> None:
        """List the tables where two people meet again: trades start from those."""
        self.repeats = [
            (tables, table)
            for tables in self.rounds
            for table in tables
            if any(self.known[a][b] > weight for a, b, weight in _meetings(table))
        ]

    def try_a_trade(self, chance: Random, temperature: float) -> None:
        """Pick two sides at different tables, and trade them or one player of each if it pays."""
        roll = chance.random
        tables, here = self.repeats[int(roll() * len(self.repeats))]
        there = tables[int(roll() * len(tables))]
        i, j = int(roll() * len(here)), int(roll() * len(there))
        ours, theirs = here[i], there[j]
        if here is there or len(ours) != len(theirs):
            return
        change = 0
        if len(ours) == 2 and roll() < 0.7:
            a, mate = ours if roll() < 0.5 else ours[::-1]
            b, other = theirs if roll() < 0.5 else theirs[::-1]
            leaving: Side = (a,)
            coming: Side = (b,)
            new_ours: Side = (b, mate)
            new_theirs: Side = (a, other)
            if self.partnered[frozenset(new_ours)] or self.partnered[frozenset(new_theirs)]:
                return
            change = self._change(a, b, (mate,), _PARTNER) + self._change(b, a, (other,), _PARTNER)
            repeats = self.partnered[frozenset(ours)] + self.partnered[frozenset(theirs)] - 2
            change -= repeats * _REPEATED_PARTNER
        else:
            leaving, coming, new_ours, new_theirs = ours, theirs, theirs, ours
        if not self.fixed.isdisjoint(leaving + coming):
            return
        facing_here = sum(here[:i] + here[i + 1 :], ())
        facing_there = sum(there[:j] + there[j + 1 :], ())
        for a, b in zip(leaving, coming, strict=True):
            change += self._change(a, b, facing_here, _OPPONENT)
            change += self._change(b, a, facing_there, _OPPONENT)
        if change <= 0 or change < temperature * chance.expovariate(1):
            self._seat(here, -1)
            self._seat(there, -1)
            here[i], there[j] = new_ours, new_theirs
            self._seat(here, 1)
            self._seat(there, 1)
            self.cost += change

    def _change(self, leaving: int, coming: int, others: Side, weight: int) -> int:
        old, new = self.known[leaving], self.known[coming]
        return weight * sum([new[other] - old[other] + weight for other in others])

    def _seat(self, table: Seating | list[Side], times: int) -> int:
        """Count a table in, or with `times` of -1 out. Returns what counting it in costs."""
        cost = 0
        for a, b, weight in _meetings(table):
            cost += weight * self.known[a][b]
            self.known[a][b] = self.known[b][a] = self.known[a][b] + weight * times
            if weight == _PARTNER:
                cost += _REPEATED_PARTNER * self.partnered[frozenset((a, b))]
                self.partnered[frozenset((a, b))] += times
        return cost


def _meetings(table: Seating | list[Side]) -> Iterator[tuple[int, int, int]]:
    for side in table:
        if len(side) == 2:
            yield side[0], side[1], _PARTNER
    for ours, theirs in combinations(table, 2):
        for a, b in product(ours, theirs):
            yield a, b, _OPPONENT
