"""Fits one pool's matches into few rounds, with nobody twice in a round and few matches moved."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count, product
from math import ceil
from random import Random

from leagues.formats.matching import cheapest_matching
from leagues.formats.shortening import Meeting, shortened

# A small pool is shortened many ways, and the way that moves fewest matches is kept.
_MOST_TRIES = 12
_MATCHES_IN_ALL_TRIES = 4_000


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match, or with one entrant a bye. It has an id once it is stored."""

    entrants: tuple[int, ...]
    id: int | None = None
    # Set if it was postponed. Otherwise it is played on its round's night.
    day: date | None = None
    settled: bool = False
    # One of its games has a line, so not even its date can change.
    started: bool = False

    @property
    def is_bye(self) -> bool:
        return len(self.entrants) == 1


Pair = frozenset[int]
# A fixture, after the index of the round that it is in now, if any.
Waiting = tuple[int | None, Fixture]
Rounds = list[list[Fixture]]


def pair_of(fixture: Fixture) -> Pair:
    return frozenset(fixture.entrants)


def pack(pool: Sequence[int], fixtures: list[Waiting], withdrawn: Collection[int]) -> Rounds:
    """The fewest rounds found, and of those the fewest moves. Settled and postponed ones stay."""
    best = _packed(pool, fixtures, withdrawn, Random(0), may_move=False)
    if len(best) > (fewest := _fewest_rounds(fixtures)):
        repacked = _packed(pool, fixtures, withdrawn, Random(0), may_move=True)
        best = _shortest([best, repacked], fixtures, fewest)
    for own in best:
        if all(_is_walkover(fixture, withdrawn) for fixture in own):
            _swap_in_a_new_match(own, best, withdrawn)
    return best


def _fewest_rounds(fixtures: list[Waiting]) -> int:
    """A lower bound: nobody plays twice in a round, and an odd field leaves one out of each."""
    load = Counter(entrant for _, fixture in fixtures for entrant in fixture.entrants)
    return max([ceil(len(fixtures) / max(len(load) // 2, 1)), *load.values()])


def _shortest(starts: list[Rounds], fixtures: list[Waiting], fewest: int) -> Rounds:
    """Search on from each of these packings. The first moves nothing."""
    homes = {fixture.id: at for at, fixture in fixtures if at is not None}

    def cost(rounds: Rounds) -> tuple[int, int]:
        moved = (homes.get(f.id, at) != at for at, own in enumerate(rounds) for f in own)
        return len(rounds), sum(moved)

    def searched(start: Rounds, length: int, seed: int) -> Rounds | None:
        listed = [fixture for own in start for fixture in own]
        meetings = [
            Meeting(f.entrants, homes.get(f.id), f.id in homes and bool(f.settled or f.day))
            for f in listed
        ]
        layout = [at for at, own in enumerate(start) for _ in own]
        if (found := shortened(meetings, layout, length, Random(seed))) is None:
            return None
        rounds: Rounds = [[] for _ in range(max(found) + 1)]
        for fixture, at in zip(listed, found, strict=True):
            rounds[at].append(fixture)
        return rounds

    best = min(starts, key=cost)
    while len(best) > fewest and (shorter := searched(best, len(best) - 1, seed=0)):
        best = shorter
    for seed in range(min(_MOST_TRIES, _MATCHES_IN_ALL_TRIES // len(fixtures) + 1)):
        if not cost(best)[1] or not (other := searched(starts[seed % 2], len(best), seed)):
            break
        best = min(best, other, key=cost)
    return best


def _is_walkover(fixture: Fixture, withdrawn: Collection[int]) -> bool:
    return any(entrant in withdrawn for entrant in fixture.entrants)


def _swap_in_a_new_match(
    walkovers: list[Fixture], rounds: Rounds, withdrawn: Collection[int]
) -> None:
    """A round of only walkovers would be a week without cards."""
    for walkover, other in product(walkovers, reversed(rounds)):
        leaving = [f for f in other if pair_of(f) & pair_of(walkover)]
        staying = [f for f in other if f not in leaving]
        swapped = [*(f for f in walkovers if f != walkover), *leaving]
        seated = [entrant for fixture in swapped for entrant in fixture.entrants]
        if (
            [f.id for f in leaving if not _is_walkover(f, withdrawn)] == [None]
            and not any(f.settled or f.day for f in (walkover, *leaving))
            and not all(_is_walkover(f, withdrawn) for f in staying)
            and len(set(seated)) == len(seated)
        ):
            walkovers[:], other[:] = swapped, [*staying, walkover]
            return


def _packed(
    pool: Sequence[int],
    fixtures: list[Waiting],
    withdrawn: Collection[int],
    luck: Random,
    *,
    may_move: bool,
) -> Rounds:
    held: dict[int, list[Fixture]] = defaultdict(list)
    waiting: dict[Pair, list[Waiting]] = defaultdict(list)
    for at, fixture in fixtures:
        if at is not None and (fixture.settled or fixture.day or not may_move):
            held[at].append(fixture)
        else:
            waiting[pair_of(fixture)].append((at, fixture))
    left = Counter(entrant for _, fixture in fixtures for entrant in fixture.entrants)
    # Walkovers go early, so that the last round has something to play.
    left.update(dict.fromkeys(withdrawn, len(fixtures)))
    rounds: Rounds = []
    for at in count():
        if not waiting and not held:
            break
        own = held.pop(at, [])
        busy = {entrant for fixture in own for entrant in fixture.entrants}
        free = {pair: each for pair, each in waiting.items() if busy.isdisjoint(pair)}
        for pair, chosen in _one_round(pool, free, at, left, luck):
            own.append(chosen[1])
            waiting[pair].remove(chosen)
            if not waiting[pair]:
                del waiting[pair]
        left.subtract(entrant for fixture in own for entrant in fixture.entrants)
        rounds.append(own)
    return rounds


def _one_round(
    pool: Sequence[int], free: dict[Pair, list[Waiting]], at: int, left: Counter[int], luck: Random
) -> Iterator[tuple[Pair, Waiting]]:
    """Seat as many as can be: first those with most left to play, then so as to move least."""

    def fit(waiting: Waiting) -> int:
        """Best is a match that is here already, and worst one taken from a later round."""
        home = waiting[0]
        return 3 if home == at else 2 if home is None or home < at else 0

    # Each aim outweighs the most that those below it can add up to in a round.
    step = 40 * len(pool)
    node = {entrant: index for index, entrant in enumerate(pool)}
    edges = []
    for pair, each in free.items():
        one, other = sorted(pair, key=node.__getitem__)
        worth = ((left[one] + left[other]) * step + max(map(fit, each))) * step
        edges.append((node[one], node[other], -(worth + 8 * len(each) + luck.randrange(8))))
    for one, other in cheapest_matching(edges) if edges else ():
        pair = frozenset((pool[one], pool[other]))
        yield pair, max(free[pair], key=fit)
