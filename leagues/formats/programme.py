"""What is left of a tournament, as matches that wait for each other, most urgent first."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from leagues.formats.advancing import UNDECIDED, BracketMeeting, Progress, State, advance
from leagues.formats.consolation import Feed, Takes, feeds_of, first_losers, plan_consolation
from leagues.formats.durations import MatchTiming
from leagues.formats.elimination import SECOND_FINAL, Plan, PlannedMatch, Seed, Spot
from leagues.formats.round_robin import round_robin, snake_pools
from scoring.engine import Refusal

# What the desk needs between the last result and the next call.
DRAW_MINUTES = 3
SEEDING_MINUTES = 10
CONFIRMING_MINUTES = 2


class Job(NamedTuple):
    """A match or, with no `timing`, a wait of some `minutes` that takes no table."""

    timing: MatchTiming | None = None
    minutes: int = 0
    needs: tuple[int, ...] = ()
    """The positions of the jobs that come first."""
    entrants: tuple[int, ...] = ()
    """Wanted only where they could be called to two matches, as in a pool."""
    chance: float = 1.0
    """That it is played at all."""
    match: int | None = None
    """The id of the stored match, if there is one yet."""
    played: float | None = None
    """How many minutes of it have gone, if it is at a table."""


class Programme:
    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._last_wait: int | None = None

    def add(self, job: Job) -> int:
        after = () if self._last_wait is None else (self._last_wait,)
        self.jobs.append(job._replace(needs=job.needs or after))
        return len(self.jobs) - 1

    def wait_for_all(self, minutes: int) -> None:
        """What is added next begins this long after everything so far has ended."""
        if self.jobs:
            needs = tuple(range(self._last_wait or 0, len(self.jobs)))
            self._last_wait = self.add(Job(minutes=minutes, needs=needs))

    def add_pools(self, entrants: int, pools: int, timing: MatchTiming) -> None:
        schedules = map(round_robin, snake_pools(range(entrants), pools))
        for draws in zip_longest(*schedules):
            for one, other in (table for draw in draws if draw for table in draw.tables):
                self.add(Job(timing, entrants=one + other))

    def add_swiss(self, entrants: int, rounds: int, timing: MatchTiming) -> None:
        for _ in range(rounds):
            self.wait_for_all(DRAW_MINUTES)
            for _ in range(entrants // 2):
                self.add(Job(timing))

    def add_knockout(
        self,
        plan: Plan,
        timing_of: Callable[[PlannedMatch], MatchTiming],
        takes: Takes | None,
        consolation: MatchTiming,
        missed: int,
    ) -> None:
        """One that has not started, with any consolation that its field allows."""
        self.wait_for_all(SEEDING_MINUTES)
        main = advance(plan, range(1, plan.shape.entrants + 1), {})
        places = self.add_bracket(main, lambda planned: Job(timing_of(planned)))
        if takes is Takes.MISSED_CUT and missed > 1:
            flight = advance(plan_consolation(missed), range(1, missed + 1), {})
            self.add_bracket(flight, lambda _: Job(consolation))
        elif takes is Takes.FIRST_LOSERS:
            try:
                seeds = first_losers(main)
            except Refusal:
                return
            second = advance(plan_consolation(len(seeds)), seeds, {})
            self.add_bracket(second, lambda _: Job(consolation), main, places)

    def add_bracket(
        self,
        progress: Progress,
        job_for: Callable[[PlannedMatch], Job | None],
        fed_by: Progress | None = None,
        main_places: Mapping[Spot, int] | None = None,
    ) -> dict[Spot, int]:
        """Returns the position of each match added. One with no job is left for another day.

        So is whatever follows from it. A consolation is `fed_by` the bracket at `main_places`.
        """
        places: dict[Spot, int] = {}
        # For each walkover, the chance that anybody comes through it.
        filled: dict[Spot, float] = {}
        feeds: Sequence[Feed] = feeds_of(fed_by.plan) if fed_by else ()
        for spot, meeting in progress.meetings.items():
            if not _is_pending(meeting):
                continue
            needs: list[int | None] = []
            chance = 0.5 if spot == SECOND_FINAL and meeting.state is State.WAITING else 1.0
            for source, slot in zip(meeting.planned.sources, meeting.slots, strict=True):
                if slot != UNDECIDED:
                    continue
                if not isinstance(source, Seed):
                    needs.append(places.get(source.of))
                    chance *= filled.get(source.of, 1)
                elif fed_by:
                    feed = feeds[source.number - 1]
                    needs += map((main_places or {}).get, _deciding(feed, fed_by))
                    # A pair that had a bye needs its line only if it then loses.
                    chance *= len(feed.seeds) / 2
            is_walkover = any(slot.bye for slot in meeting.slots)
            job = Job() if is_walkover else job_for(meeting.planned)
            if job is None or None in needs:
                continue
            if is_walkover:
                filled[spot] = chance
            known = tuple(need for need in needs if need is not None)
            places[spot] = self.add(job._replace(needs=known, chance=chance))
        return places


def _is_pending(meeting: BracketMeeting) -> bool:
    return meeting.state in {State.WAITING, State.READY}


def _deciding(feed: Feed, main: Progress) -> list[Spot]:
    """The match that fills this line. After a walkover or a forfeit, that is the winner's next."""
    if _is_pending(main.meetings[feed.match.spot]):
        return [feed.match.spot]
    own = {main.seeded[seed - 1] for seed in feed.seeds}
    pending = (each for each in main.meetings.values() if _is_pending(each))
    return [each.planned.spot for each in pending if own.intersection(each.entrants)][:1]
