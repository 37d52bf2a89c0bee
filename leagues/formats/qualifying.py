"""Who goes through from pools or a single table, and which ties leave that open."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest


@dataclass(frozen=True, slots=True)
class Contender:
    """Pools can differ in size, so `score` and `difference` are for each match played."""

    entry: int
    pool: str
    rank: int
    score: float
    # None if it is not known for every game.
    difference: float | None


@dataclass(frozen=True, slots=True)
class CutTie:
    """Entries that nothing separates, of whom only `places` can go through."""

    level: tuple[int, ...]
    places: int


@dataclass(frozen=True)
class Cut:
    # The pools' winners, then their runners-up, and so on, each best first.
    tiers: list[list[int]]
    ties: list[CutTie]

    def decided(self, tie: CutTie, through: Collection[int]) -> "Cut":
        """With these of the tie's entries in its places."""
        inside = {entry for tier in self.tiers for entry in tier}
        going = [entry for entry in tie.level if entry in inside and entry not in through]
        coming = [entry for entry in tie.level if entry not in inside and entry in through]
        swaps = dict(zip(going, coming, strict=True))
        tiers = [[swaps.get(entry, entry) for entry in tier] for tier in self.tiers]
        return Cut(tiers, [other for other in self.ties if other != tie])


def make_cut(table: Sequence[Contender], places: int) -> Cut:
    """`table` is best first within each pool. Of those in a tie, the first stand in for now."""
    pools, level = defaultdict(list), defaultdict[Hashable, set[int]](set)
    for each in table:
        pools[each.pool].append(each)
        level[each.pool, each.rank].add(each.entry)
    tiers = []
    for same_place in zip_longest(*pools.values()):
        merits = _merits([each for each in same_place if each])
        tier = sorted(merits, key=merits.__getitem__, reverse=True)
        if 0 < places < len(tier) and (last := merits[tier[places - 1]]) == merits[tier[places]]:
            level["across pools"] = {entry for entry in tier if merits[entry] == last}
        tiers.append(tier[:places])
        places -= len(tiers[-1])
    through = {entry for tier in tiers for entry in tier}
    ties = [
        CutTie(tuple(each.entry for each in table if each.entry in group), len(group & through))
        for group in _joined(list(level.values()))
        if group & through and group - through
    ]
    return Cut(tiers, ties)


def _merits(rivals: list[Contender]) -> dict[int, tuple[float, float]]:
    """Difference is skipped among those level on score if it is unknown for any of them."""
    unknown = {each.score for each in rivals if each.difference is None}
    return {
        each.entry: (each.score, 0 if each.score in unknown else each.difference or 0)
        for each in rivals
    }


def _joined(groups: list[set[int]]) -> Iterator[set[int]]:
    """Only the last group, the one across pools, can share an entry with another."""
    *rest, last = groups or [set()]
    yield from (group for group in rest if group.isdisjoint(last))
    yield last.union(*(group for group in rest if group & last))
