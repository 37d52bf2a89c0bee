"""Every way that an open match can end, and what each gives its two sides."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from leagues.formats.deciding import Decide, GameResult
from leagues.ranking.credits import Credit, add_up
from leagues.ranking.settings import Award, RankingSettings

UNBOUNDED = 1e9
"""Stands for infinity, which cannot be subtracted from itself. A game's points have no limit."""


class OpenMatch(NamedTuple):
    """A match with no result, or a disputed one."""

    sides: tuple[int, int]
    round: int | None
    # The earliest night on which any of it can count.
    night: date
    # Over all its tables.
    length: int
    decided_by: Decide
    # Its finished games, which the table already counts. A disputed match has none.
    games: tuple[GameResult, ...] = ()
    disputed: bool = False

    @property
    def lead(self) -> int:
        """Of the first side, in games."""
        return sum((game.winners == (0,)) - (game.winners == (1,)) for game in self.games)


class Ending(NamedTuple):
    """For each side, the wins that the table adds, and what its first measure gains."""

    wins: tuple[int, ...]
    gains: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Endings:
    """Hashed by identity: most of a season's matches share one."""

    played: frozenset[Ending]
    forfeited: frozenset[Ending] = frozenset()

    def __iter__(self) -> Iterator[Ending]:
        return iter(self.played | self.forfeited)


def endings_of(match: OpenMatch, settings: RankingSettings, unplayed: range) -> Endings:
    """`unplayed` is how many wins a forfeit may come to be worth.

    Either side may forfeit, unless a game has finished: that would be a correction. Both may not,
    since allowing for a match that nobody wins loses about one claim in ten.
    """
    shape = (match.length, match.decided_by, len(match.games), match.lead)
    return _endings(shape, settings, range(0) if match.games else unplayed)


def fewest_games(match: OpenMatch) -> int:
    return match.length // 2 + 1 if match.decided_by is Decide.BEST_OF else match.length


def worth(credit: Credit, settings: RankingSettings) -> float:
    return add_up([credit], settings).value(settings.measure)


_Shape = tuple[int, Decide, int, int]


@lru_cache(maxsize=256)
def _endings(shape: _Shape, settings: RankingSettings, unplayed: range) -> Endings:
    if settings.measure.needs_scores:
        extremes = product((-UNBOUNDED, UNBOUNDED), repeat=2)
        return Endings(frozenset(Ending((0, 0), gains) for gains in extremes))

    def ending(*credits: Credit) -> Ending:
        return Ending(tuple(c.won for c in credits), tuple(worth(c, settings) for c in credits))

    length, decided_by, _, lead = shape
    records = _rest_of_games(shape)
    if settings.wins_count == "matches":
        by_points = decided_by is Decide.POINTS and length > 1
        leads = {-1, 0, 1} if by_points else {lead + won - lost for won, _, lost in records}
        records = {(int(net > 0), int(net == 0), int(net < 0)) for net in leads}
    played = (ending(Credit(None, w, d, x), Credit(None, x, d, w)) for w, d, x in records)
    win, loss = settings.forfeit_win, settings.forfeit_loss
    forfeited = (
        ending(_awarded(first, count), _awarded(second, count))
        for first, second in ((win, loss), (loss, win))
        for count in unplayed
    )
    return Endings(frozenset(played), frozenset(forfeited))


def _rest_of_games(shape: _Shape) -> set[tuple[int, int, int]]:
    """How many more games the first side can have won, drawn and lost when the match ends."""
    length, decided_by, played, lead = shape
    going, ended = {(0, 0, 0)}, set()
    for left in reversed(range(length - played)):
        going = {s for w, d, x in going for s in ((w + 1, d, x), (w, d + 1, x), (w, d, x + 1))}
        if decided_by is Decide.BEST_OF:
            ended |= {(w, d, x) for w, d, x in going if abs(lead + w - x) > left}
            going -= ended
    return going | ended


def _awarded(award: Award, count: int) -> Credit:
    won, drawn, lost = (count * (award.result == result) for result in ("win", "draw", "loss"))
    return Credit(won=won, drawn=drawn, lost=lost)
