"""Who has partnered, opposed and sat out so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations, product

from leagues.formats.draw import Draw


class History:
    """Counts over some rounds. `partners[a][b]` is how often a and b have been partners."""

    def __init__(self, rounds: Iterable[Draw] = ()) -> None:
        self.partners: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.opponents: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.games: Counter[int] = Counter()
        self.alone: Counter[int] = Counter()
        self.out: Counter[int] = Counter()
        for draw in rounds:
            self.add(draw)

    def add(self, draw: Draw) -> None:
        self.out.update(draw.out)
        self.games.update(draw.seated)
        for table in draw.tables:
            self.alone.update(side[0] for side in table if len(side) == 1)
            for side in table:
                for player, partner in permutations(side, 2):
                    self.partners[player][partner] += 1
            for ours, theirs in permutations(table, 2):
                for player, opponent in product(ours, theirs):
                    self.opponents[player][opponent] += 1

    @property
    def repeated_partners(self) -> int:
        """Partnerships beyond each pair's first."""
        return sum(times - 1 for row in self.partners.values() for times in row.values()) // 2

    @property
    def most_opposed(self) -> int:
        """The most times that any two have been opponents."""
        return max((max(row.values()) for row in self.opponents.values() if row), default=0)
