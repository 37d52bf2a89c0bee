"""Ways to run a tournament in a day, and which of them fit the hall."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache
from itertools import islice, zip_longest
from math import inf, log2
from statistics import fmean

from leagues.formats.consolation import Takes
from leagues.formats.durations import MatchTiming, match_minutes
from leagues.formats.elimination import (
    SECOND_FINAL,
    Loser,
    Plan,
    PlannedMatch,
    Seed,
    Shape,
    Winner,
    plan_bracket,
)
from leagues.formats.forecast import DAY_MINUTES, Finish, Simulation
from leagues.formats.pace import Pace
from leagues.formats.programme import DRAW_MINUTES, SEEDING_MINUTES, Programme

OFFERS = 3

_POOL_SIZES = range(3, 9)
_MOST_SWISS_ROUNDS = 8
# Games a match, before the knockout and in it.
_LENGTHS = ((1, 1), (1, 3), (3, 3))
# No range ends sooner than this many times the likely finish.
_LEAST_MARGIN = 1.09
# A range wider than this share of the day is hard to plan around, so a few more plans are tried.
_WIDEST_RANGE, _WIDE_PLANS_PASSED = 0.25, 5
# Rounding its ends can widen a range by this many minutes.
_ROUNDING = 5


class Opening(StrEnum):
    POOLS = "pools"
    SWISS = "swiss"
    KNOCKOUT = "knockout"


@dataclass(frozen=True, slots=True)
class DayPlan:
    """Matches of several games are the best of them. A field that does not apply is 0."""

    opening: Opening
    pools: int = 0
    rounds: int = 0
    games: int = 0
    """In a pool or Swiss match."""
    through: int = 0
    knockout_games: int = 1
    double: bool = False
    consolation: bool = False

    @property
    def takes(self) -> Takes | None:
        if not self.consolation:
            return None
        return Takes.FIRST_LOSERS if self.opening is Opening.KNOCKOUT else Takes.MISSED_CUT

    def opening_matches(self, entrants: int) -> int:
        """The fewest that anyone plays before the knockout. A Swiss bye is not a match."""
        if self.opening is Opening.POOLS:
            return entrants // self.pools - 1
        return self.rounds and self.rounds - entrants % 2

    def knockout_matches(self) -> int:
        """The fewest that anyone plays in the knockout or its consolation."""
        return (self.opening is Opening.KNOCKOUT) + self.double + self.consolation

    def sure_games(self, entrants: int) -> int:
        before = self.opening_matches(entrants) * (self.games // 2 + 1)
        return before + self.knockout_matches() * (self.knockout_games // 2 + 1)


@dataclass(frozen=True, slots=True)
class Hall:
    entrants: int
    at_once: int
    """How many matches it has tables for."""
    minutes: int
    first_stage: MatchTiming
    second_stage: MatchTiming
    pace: Pace

    def opening_timing(self, games: int) -> MatchTiming:
        return replace(self.first_stage, games=games, all_played=False, must_win=False)

    def knockout_timing(self, plan: DayPlan) -> MatchTiming:
        stage = self.first_stage if plan.opening is Opening.KNOCKOUT else self.second_stage
        games = plan.knockout_games
        return replace(stage, games=games, all_played=False, must_win=True, time_limit=None)


@dataclass(frozen=True, slots=True)
class Offer:
    plan: DayPlan
    finish: Finish
    fits: bool


@lru_cache(maxsize=16)
def plans_for(hall: Hall) -> tuple[Offer, ...]:
    """The plan of each opening that fits and gives most play, and then the next best, up to three.

    A plan fits if its whole range does. If none does, this gives only the quickest.
    """
    rough = _rough_timer(hall)
    by_opening = [_narrow_first(_fitting(hall, each, rough), hall) for each in Opening]
    firsts = [offer for offers in by_opening for offer in islice(offers, 1)]
    others = (offer for offers in zip_longest(*by_opening) for offer in offers if offer)
    offers = [*firsts, *islice(others, OFFERS - len(firsts))]
    offers.sort(key=lambda offer: _merit(offer.plan, hall.entrants)[:2], reverse=True)
    return tuple(offers) or (_offer(hall, DayPlan(Opening.KNOCKOUT)),)


def least_play(plan: Plan, cost: Callable[[PlannedMatch], int]) -> int:
    """The least that anyone plays in a bracket if all turn up, counting a match at its `cost`."""
    ahead = {origin: 0 for match in plan.numbered.values() for origin in match.origins}
    for match in reversed(list(plan.numbered.values())):
        if match.spot != SECOND_FINAL:
            least = min(ahead.get(Winner(match.spot), 0), ahead.get(Loser(match.spot), 0))
            ahead.update(dict.fromkeys(match.origins, cost(match) + least))
    return min(play for source, play in ahead.items() if isinstance(source, Seed))


def _offer(hall: Hall, plan: DayPlan) -> Offer:
    programme, timing = Programme(), hall.opening_timing(plan.games)
    if plan.opening is Opening.POOLS:
        programme.add_pools(hall.entrants, plan.pools, timing)
    programme.add_swiss(hall.entrants, plan.rounds, timing)
    _add_knockout(programme, hall, plan)
    finish, _ = Simulation(programme.jobs, hall.at_once, hall.pace).forecast()
    return Offer(plan, finish, finish.latest <= hall.minutes)


def _add_knockout(programme: Programme, hall: Hall, plan: DayPlan) -> None:
    seeds, timing = plan.through or hall.entrants, hall.knockout_timing(plan)
    bracket = plan_bracket(Shape(seeds, plan.double))
    programme.add_knockout(bracket, lambda _: timing, plan.takes, timing, hall.entrants - seeds)


def _fitting(
    hall: Hall, opening: Opening, rough: Callable[[DayPlan, float], float]
) -> Iterator[Offer]:
    """Best first. Only a plan that looks short enough is simulated in full."""
    longest = hall.minutes / _LEAST_MARGIN
    candidates = _candidates(opening, hall.entrants)
    for plan in sorted(candidates, key=lambda plan: _merit(plan, hall.entrants), reverse=True):
        if (minutes := rough(plan, longest)) > longest:
            continue
        if (offer := _offer(hall, plan)).fits:
            yield offer
        elif opening is not Opening.KNOCKOUT:
            longest = minutes * hall.minutes / offer.finish.latest


def _narrow_first(offers: Iterator[Offer], hall: Hall) -> Iterator[Offer]:
    wide: list[Offer] = []
    for offer in offers:
        if offer.finish.latest - offer.finish.earliest + _ROUNDING <= _WIDEST_RANGE * hall.minutes:
            yield offer
        else:
            wide.append(offer)
        if len(wide) > _WIDE_PLANS_PASSED:
            break
    yield from wide


def _candidates(opening: Opening, entrants: int) -> Iterator[DayPlan]:
    if opening is Opening.KNOCKOUT:
        for games in (1, 3):
            yield DayPlan(opening, knockout_games=games)
            yield DayPlan(opening, knockout_games=games, double=True)
            if entrants >= 4:
                yield DayPlan(opening, knockout_games=games, consolation=True)
        return
    if opening is Opening.POOLS:
        counts = {max(round(entrants / size), 1) for size in _POOL_SIZES}
        bases = [DayPlan(opening, pools=n) for n in sorted(counts) if entrants // n >= 3]
    else:
        most = min(_MOST_SWISS_ROUNDS, entrants // 2)
        bases = [DayPlan(opening, rounds=rounds) for rounds in range(3, most + 1)]
    for base in bases:
        # Every pool's winner goes through, and so does everyone who is unbeaten in Swiss rounds.
        fewest = max(base.pools or entrants / 2**base.rounds, 4 if entrants >= 12 else 2)
        sizes = (2**depth for depth in range(1, entrants.bit_length()))
        for through in (size for size in sizes if fewest <= size <= max(entrants // 2, 2)):
            for games, later in _LENGTHS:
                plan = replace(base, through=through, games=games, knockout_games=later)
                yield plan
                if entrants - through > 1:
                    yield replace(plan, consolation=True)


def _merit(plan: DayPlan, entrants: int) -> tuple[float, ...]:
    """Most play for everyone, then a second chance, then about a quarter going through."""
    matches = plan.opening_matches(entrants) + plan.knockout_matches()
    off_a_quarter = abs(log2(plan.through / max(entrants / 4, 4))) if plan.through else 0
    return matches, plan.sure_games(entrants), plan.consolation, -off_a_quarter, plan.knockout_games


def _rough_timer(hall: Hall) -> Callable[[DayPlan, float], float]:
    """Times a plan by its stages, which many plans share. One far over `longest` is not played."""

    def played(programme: Programme) -> float:
        return Simulation(programme.jobs, hall.at_once, hall.pace).rough_minutes()

    @cache
    def usual(timing: MatchTiming) -> float:
        return fmean(match_minutes(timing, hall.pace.factor))

    @cache
    def opening(pools: int, games: int) -> float:
        """All the pools, or one Swiss round."""
        programme = Programme()
        if pools:
            programme.add_pools(hall.entrants, pools, hall.opening_timing(games))
        else:
            programme.add_swiss(hall.entrants, 1, hall.opening_timing(games))
        return played(programme)

    @cache
    def knockout(plan: DayPlan) -> float:
        _add_knockout(programme := Programme(), hall, plan)
        return played(programme)

    def rough(plan: DayPlan, longest: float) -> float:
        entrants, seeds = hall.entrants, plan.through or hall.entrants
        at_once, before, least = min(hall.at_once, entrants // 2), 0.0, 0.0
        later = seeds - 1 + (entrants - seeds - 1 if plan.takes is Takes.MISSED_CUT else 0)
        turns = max(later / at_once, log2(max(seeds, later - seeds)))
        least_later = turns * usual(hall.knockout_timing(plan))
        if plan.opening is not Opening.KNOCKOUT:
            matches = entrants // 2 * plan.opening_matches(entrants)
            least = matches / at_once * usual(hall.opening_timing(plan.games))
        if least + least_later > min(longest, DAY_MINUTES):
            return inf
        if plan.opening is not Opening.KNOCKOUT:
            before = opening(plan.pools, plan.games) * (plan.rounds or 1)
            before += DRAW_MINUTES * max(plan.rounds - 1, 0) + SEEDING_MINUTES
        if before + least_later > longest:
            return inf
        return before + knockout(replace(plan, pools=0, rounds=0, games=0))

    return rough
