"""When a programme will end, by playing it through the table queue many times over."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice
from math import exp, hypot, log
from random import Random
from statistics import NormalDist, fmean, median, stdev

from leagues.formats.durations import match_minutes
from leagues.formats.pace import Pace
from leagues.formats.programme import Job
from leagues.formats.table_queue import QueuedMatch, call_matches

DAY_MINUTES = 24 * 60
# The range is meant to hold this share of finishes.
COVERAGE = 0.83

# A forecast plays about this many matches in all, so a larger field gets fewer runs.
_MATCHES_PLAYED = 8_000
_FEWEST_RUNS, _MOST_RUNS = 4, 60
# The queue's work grows with the square of the tables that it is offered.
_TABLES_AT_A_TIME = 6
# Each match keeps its luck from one forecast to the next, so that a result moves only what it must.
_LUCK = list(islice(iter(Random(0).random, None), 8_191))


@dataclass(frozen=True, slots=True)
class Finish:
    """In minutes from the start of the forecast."""

    likely: float
    spread: float
    """The standard deviation of its logarithm."""

    @property
    def earliest(self) -> float:
        return self._quantile((1 - COVERAGE) / 2)

    @property
    def latest(self) -> float:
        return self._quantile((1 + COVERAGE) / 2)

    @property
    def takes_over_a_day(self) -> bool:
        """The simulation stops there, so the figures mean no more than that."""
        return self.likely >= DAY_MINUTES

    def chance_past(self, minutes: float) -> float:
        return 1 - NormalDist(log(self.likely), self.spread).cdf(log(max(minutes, 0.1)))

    def _quantile(self, share: float) -> float:
        return exp(NormalDist(log(self.likely), self.spread).inv_cdf(share))


class Simulation:
    """`at_once` is how many matches the hall has tables for. With None there are enough.

    Tables are taken to be alike, so a pair that is kept at one table waits for any.
    """

    def __init__(self, jobs: Sequence[Job], at_once: int | None, pace: Pace) -> None:
        self.jobs, self.pace, self.at_once = jobs, pace, at_once or len(jobs)
        self.queued = [QueuedMatch(at, job.entrants) for at, job in enumerate(jobs)]
        self.followers: list[list[int]] = [[] for _ in jobs]
        self.minutes: list[Sequence[int]] = []
        lengths = {t: match_minutes(t, pace.factor) for t in {job.timing for job in jobs} if t}
        for at, job in enumerate(jobs):
            for need in job.needs:
                self.followers[need].append(at)
            minutes = lengths[job.timing] if job.timing else [job.minutes]
            self.minutes.append(minutes if job.played is None else _rest(minutes, job.played))
        self.runs = min(max(_MATCHES_PLAYED // max(len(jobs), 1), _FEWEST_RUNS), _MOST_RUNS)

    def forecast(self) -> tuple[Finish, dict[int, float]]:
        """The finish, and in how many minutes each stored match that has no table gets one."""
        ends: list[float] = []
        calls = defaultdict(list)
        for run in range(self.runs):
            end, called = self.play(run)
            if end >= DAY_MINUTES and not ends:
                return Finish(DAY_MINUTES, self.pace.doubt), {}
            ends.append(log(max(end, 1)))
            for at, minute in called.items():
                calls[self.jobs[at].match].append(minute)
        # The room's pace scales a whole run, so its uncertainty is added here, not simulated.
        finish = Finish(exp(fmean(ends)), hypot(stdev(ends), self.pace.doubt))
        return finish, {match: median(minutes) for match, minutes in calls.items() if match}

    def rough_minutes(self) -> float:
        """For comparing programmes, at a fraction of the work."""
        return fmean(self.play(run)[0] for run in range(max(self.runs // 6, 1)))

    def play(self, run: int) -> tuple[int, dict[int, int]]:
        """The minute at which it ends, and that at which each job is called, by position."""
        return _Run(self, run).play()


class _Run:
    """One way that the day could go. Jobs are known by their positions."""

    def __init__(self, simulation: Simulation, number: int) -> None:
        self.simulation, self.jobs, self.number = simulation, simulation.jobs, number
        self.needs = [len(job.needs) for job in self.jobs]
        self.now, self.free = 0, simulation.at_once
        self.waiting: list[int] = []
        self.busy: set[int] = set()
        # A heap of when each job ends, with whether it holds a table.
        self.ending: list[tuple[int, int, bool]] = []

    def play(self) -> tuple[int, dict[int, int]]:
        called: dict[int, int] = {}
        for at, count in enumerate(self.needs):
            if not count:
                self._make_ready(at)
        while self.now < DAY_MINUTES:
            while self.ending and self.ending[0][0] == self.now:
                self._end_next()
            for at in self._fill_tables():
                called[at] = self.now
                del self.waiting[bisect_left(self.waiting, at)]
            if not self.ending:
                break
            self.now = self.ending[0][0]
        return self.now, called

    def _fill_tables(self) -> list[int]:
        queued, are_free, called = self.simulation.queued, self.busy.isdisjoint, []
        could = (match for at in self.waiting if are_free((match := queued[at]).entrants))
        while self.free > 0 and (few := list(islice(could, min(self.free, _TABLES_AT_A_TIME)))):
            for at in call_matches(few, len(few)):
                self._begin(at)
                called.append(at)
        return called

    def _make_ready(self, at: int) -> None:
        job = self.jobs[at]
        if job.chance < 1 and self._luck(at, 1) >= job.chance:
            heappush(self.ending, (self.now, at, False))
        elif job.timing is None or job.played is not None:
            self._begin(at)
        else:
            insort(self.waiting, at)

    def _begin(self, at: int) -> None:
        job, minutes = self.jobs[at], self.simulation.minutes[at]
        ends, seated = self.now + minutes[int(self._luck(at) * len(minutes))], bool(job.timing)
        heappush(self.ending, (ends, at, seated))
        self.free -= seated
        self.busy.update(job.entrants)

    def _end_next(self) -> None:
        _, over, seated = heappop(self.ending)
        self.free += seated
        self.busy.difference_update(self.jobs[over].entrants)
        for at in self.simulation.followers[over]:
            self.needs[at] -= 1
            if not self.needs[at]:
                self._make_ready(at)

    def _luck(self, at: int, draw: int = 0) -> float:
        # Counted from the end, since matches leave a programme from its start.
        return _LUCK[((len(self.jobs) - at) * 127 + 2 * self.number + draw) % len(_LUCK)]


def _rest(minutes: Sequence[int], played: float) -> list[int]:
    """What may be left of a match. One that has outlasted them all gets the shortest again."""
    longer = minutes[bisect_right(minutes, played) :]
    return [max(round(each - played), 1) for each in longer] or [max(minutes[0], 1)]
