"""The shape of a knockout: its matches, where each finds its two sides, and its seeding."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import count, cycle, islice
from typing import NamedTuple

from leagues.formats.assignment import cheapest_assignment
from leagues.limits import ENTRIES_IN_A_COMPETITION
from scoring.engine import Refusal


class Section(StrEnum):
    WINNERS = "winners"
    """All of a single elimination but its third-place match; the unbeaten half of a double."""
    LOSERS = "losers"
    THIRD_PLACE = "third_place"
    FINALS = "finals"
    """Where the two halves of a double elimination meet."""


class Spot(NamedTuple):
    """Where a match is in the bracket. Rounds count from 1 in each section, positions from 0."""

    section: Section
    round: int
    position: int = 0


FINAL = Spot(Section.FINALS, 1)
SECOND_FINAL = Spot(Section.FINALS, 2)
THIRD_PLACE = Spot(Section.THIRD_PLACE, 1)


@dataclass(frozen=True, slots=True)
class Seed:
    number: int


@dataclass(frozen=True, slots=True)
class Winner:
    of: Spot


@dataclass(frozen=True, slots=True)
class Loser:
    of: Spot


Source = Seed | Winner | Loser


@dataclass(frozen=True, slots=True)
class Shape:
    entrants: int
    double: bool = False
    third_place: bool = False
    """For single elimination. In a double, the losers' side settles third place."""
    second_final: bool = True
    """For double elimination: play again if the unbeaten side loses the final."""
    consolation: bool = False
    """It is played beside a main bracket, by some of those who are not in that any more."""

    @property
    def depth(self) -> int:
        """The rounds on the winners' side. A double needs two to have a losers' side at all."""
        return max((self.entrants - 1).bit_length(), 2 if self.double else 1)

    @property
    def size(self) -> int:
        return 1 << self.depth

    def progress_at(self, spot: Spot) -> int:
        """How far someone has come whose last match is here."""
        if spot.section is Section.FINALS:
            return drops_to(self.depth) + spot.round
        if spot.section is Section.LOSERS:
            return spot.round
        if spot.section is Section.THIRD_PLACE:
            return 2 * self.depth - 1
        return drops_to(spot.round) if self.double else 2 * spot.round


@dataclass(frozen=True, slots=True)
class PlannedMatch:
    spot: Spot
    sources: tuple[Source, Source]
    number: int | None
    """Its place in the order of play. None if the size of the field makes it a bye."""
    origins: tuple[Source, ...]
    """The sources that can bring someone, each traced back through any such byes."""


@dataclass(frozen=True, slots=True)
class Plan:
    shape: Shape
    matches: Mapping[Spot, PlannedMatch]
    """In order of play, so a match comes after those that feed it."""
    numbered: Mapping[int, PlannedMatch]

    def is_final(self, spot: Spot) -> bool:
        if self.shape.double:
            return spot.section is Section.FINALS
        return spot == Spot(Section.WINNERS, self.shape.depth)


# The ways to cross losers as they drop, under the names that brackets-manager knows them by.
# Each gives the position that drops into place `at` of `places`.
CROSSINGS: dict[str, Callable[[int, int], int]] = {
    "natural": lambda at, places: at,
    "reverse": lambda at, places: places - 1 - at,
    "half_shift": lambda at, places: (at + places // 2) % places,
    "reverse_half_shift": lambda at, places: (places // 2 - 1 - at) % places,
}
_USUAL_CROSSINGS = ("reverse", "half_shift", "reverse_half_shift", "natural")
_BETTER_CROSSINGS = {
    16: ("reverse", "reverse_half_shift"),
    32: ("reverse_half_shift", "half_shift", "reverse_half_shift"),
    64: ("reverse", "reverse_half_shift", "half_shift", "reverse_half_shift"),
}


def crossings(shape: Shape) -> tuple[str, ...]:
    """How the losers of each winners' round but the first and last drop, to delay rematches."""
    usual = tuple(islice(cycle(_USUAL_CROSSINGS), shape.depth - 2))
    return _BETTER_CROSSINGS.get(shape.size, usual)


def seed_order(size: int) -> list[int]:
    """The seeds from the top of the bracket to the bottom: of 8, 1-8, 4-5, 2-7, 3-6."""
    order = [1]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) + 1 - top)]
    return order


def seed_from_pools(tiers: Sequence[Sequence[int]], pool_of: Mapping[int, Hashable]) -> list[int]:
    """Seed the pools' winners, then their runners-up, and so on. Each tier comes best first.

    Nobody leaves their tier. Within it they move only as far as keeps pool mates apart.
    """
    shape = Shape(sum(map(len, tiers)))
    line_of = {seed: line for line, seed in enumerate(seed_order(shape.size))}
    taken: dict[Hashable, list[int]] = {pool: [] for pool in pool_of.values()}
    seeded: list[int] = []

    def closeness(entrant: int, seed: int) -> int:
        # Two lines of a bracket meet in the round given by the highest bit in which they differ.
        rounds = ((line ^ line_of[seed]).bit_length() for line in taken[pool_of[entrant]])
        return sum((1 << 2 * (shape.depth - round_)) - 1 for round_ in rounds)

    for tier in filter(None, tiers):
        first, places = len(seeded) + 1, range(len(tier))
        costs = [
            [
                closeness(tier[rank], first + at) * len(tier) ** 3 + (rank - at) ** 2
                for rank in places
            ]
            for at in places
        ]
        for rank in cheapest_assignment(costs):
            seeded.append(tier[rank])
            taken[pool_of[tier[rank]]].append(line_of[len(seeded)])
    return seeded


@lru_cache(maxsize=32)
def plan_bracket(shape: Shape) -> Plan:
    """Every match of the bracket. Those that will really be played are numbered from 1."""
    if not 2 <= shape.entrants <= ENTRIES_IN_A_COMPETITION:
        raise Refusal(
            f"A bracket holds 2 to {ENTRIES_IN_A_COMPETITION:,}, and this has {shape.entrants:,}."
        )
    wiring = dict(_winners_side(shape))
    if shape.double:
        wiring.update(_losers_side(shape))
        unbeaten = Winner(Spot(Section.WINNERS, shape.depth))
        wiring[FINAL] = (unbeaten, Winner(Spot(Section.LOSERS, drops_to(shape.depth))))
        if shape.second_final:
            wiring[SECOND_FINAL] = (Loser(FINAL), Winner(FINAL))
    elif shape.third_place and shape.entrants >= 4:
        one, other = (Loser(Spot(Section.WINNERS, shape.depth - 1, at)) for at in (0, 1))
        wiring[THIRD_PLACE] = (one, other)

    matches: dict[Spot, PlannedMatch] = {}
    numbers = count(1)
    for spot in sorted(wiring, key=lambda spot: (_turn(spot, shape), spot.position)):
        origins = tuple(
            origin for source in wiring[spot] if (origin := _origin(source, matches, shape))
        )
        number = next(numbers) if len(origins) == 2 else None
        matches[spot] = PlannedMatch(spot, wiring[spot], number, origins)
    return Plan(shape, matches, {match.number: match for match in matches.values() if match.number})


def drops_to(winners_round: int) -> int:
    """The round of the losers' side that this round's losers join."""
    return max(1, 2 * (winners_round - 1))


_Wiring = Iterator[tuple[Spot, tuple[Source, Source]]]


def _winners_side(shape: Shape) -> _Wiring:
    order = seed_order(shape.size)
    for at in range(shape.size // 2):
        yield Spot(Section.WINNERS, 1, at), (Seed(order[2 * at]), Seed(order[2 * at + 1]))
    for round_ in range(2, shape.depth + 1):
        yield from _halving(Section.WINNERS, round_, shape.size >> round_)


def _losers_side(shape: Shape) -> _Wiring:
    for at in range(shape.size // 4):
        one, other = (Loser(Spot(Section.WINNERS, 1, 2 * at + side)) for side in (0, 1))
        yield Spot(Section.LOSERS, 1, at), (one, other)
    for winners_round, crossing in enumerate((*crossings(shape), "natural"), start=2):
        round_, places = drops_to(winners_round), shape.size >> winners_round
        for at in range(places):
            dropped = Loser(Spot(Section.WINNERS, winners_round, CROSSINGS[crossing](at, places)))
            survivor = Winner(Spot(Section.LOSERS, round_ - 1, at))
            yield Spot(Section.LOSERS, round_, at), (dropped, survivor)
        yield from _halving(Section.LOSERS, round_ + 1, places // 2)


def _halving(section: Section, round_: int, matches: int) -> _Wiring:
    for at in range(matches):
        one, other = (Winner(Spot(section, round_ - 1, 2 * at + side)) for side in (0, 1))
        yield Spot(section, round_, at), (one, other)


def _turn(spot: Spot, shape: Shape) -> int:
    # The losers' side is twice as long, so the winners play only as their losers are needed.
    if spot.section is Section.WINNERS:
        return 2 * (drops_to(spot.round) if shape.double else spot.round) - 1
    if spot.section is Section.LOSERS:
        return 2 * spot.round
    if spot.section is Section.THIRD_PLACE:
        return 2 * shape.depth - 2
    return 4 * shape.depth + spot.round


def _origin(source: Source, earlier: Mapping[Spot, PlannedMatch], shape: Shape) -> Source | None:
    if isinstance(source, Seed):
        return source if source.number <= shape.entrants else None
    feeder = earlier[source.of]
    if feeder.number:
        return source
    return feeder.origins[0] if feeder.origins and isinstance(source, Winner) else None
