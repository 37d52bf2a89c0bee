"""How fast a room is playing, from the matches that it has been timed over."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import exp, log
from statistics import NormalDist, fmean
from typing import NamedTuple

from leagues.formats.durations import MatchTiming, untimed_minutes

# These are logarithms of a pace. Most rooms are taken to be near the usual one, and a few far off.
_USUAL_ROOMS, _UNUSUAL_ROOMS, _UNUSUAL_SHARE = NormalDist(0, 0.06), NormalDist(0, 0.4), 0.1
_PACES = [step / 100 for step in range(-100, 101)]
# A room's pace drifts, however well it has been measured.
_LEAST_DOUBT = 0.03
# This share of timings is taken to mean nothing, such as a game left open or a slip handed in late.
_STRAY_SHARE, _STRAY_DENSITY = 0.1, 0.25
# With no line and no call for this long, a hall that scores on pads is taking a break.
_BREAK_ON_PADS = 15
_BREAK_ON_PAPER = 30


class TimedMatch(NamedTuple):
    """Times are in minutes from any one moment."""

    timing: MatchTiming
    called: float
    until: float
    finished: bool


@dataclass(frozen=True, slots=True)
class Pace:
    factor: float
    """Above 1 for a slow room."""
    doubt: float
    """The standard deviation of its logarithm."""
    matches: int
    """How many finished matches it rests on."""


def room_pace(
    timed: Sequence[TimedMatch] = (), activity: Iterable[float] = (), *, on_pads: bool = False
) -> Pace:
    """`activity` is when anything was scored. Matches that span a break are left out.

    A match that is still going counts as lasting at least so long. Otherwise the first results,
    which are the shortest games, would make every room look fast.
    """
    moments = {*activity, *(at for match in timed for at in (match.called, match.until))}
    silences = [(a, b) for a, b in pairwise(sorted(moments)) if b - a > _BREAK_ON_PADS]
    usual = {timing: fmean(untimed_minutes(timing)) for timing in {m.timing for m in timed}}
    seen: Counter[tuple[MatchTiming, int, bool]] = Counter()
    counted = 0
    for timing, called, until, finished in timed:
        a_break = _BREAK_ON_PADS if on_pads else max(_BREAK_ON_PAPER, 1.5 * usual[timing])
        if any(called <= a and b <= until and b - a > a_break for a, b in silences):
            continue
        minutes = round(until - called)
        if minutes < usual[timing] / 4:
            continue  # Only just begun, or typed in to catch up.
        counted += finished
        limit = timing.time_is_up_after or minutes + 1
        seen[timing, min(minutes, limit), finished and minutes < limit] += 1

    scores = [
        log(
            (1 - _UNUSUAL_SHARE) * _USUAL_ROOMS.pdf(pace)
            + _UNUSUAL_SHARE * _UNUSUAL_ROOMS.pdf(pace)
        )
        for pace in _PACES
    ]
    spreads = {each: NormalDist.from_samples(map(log, untimed_minutes(each))) for each in usual}
    for (timing, minutes, ran_its_course), count in seen.items():
        for at, pace in enumerate(_PACES):
            scores[at] += count * _fit(spreads[timing], log(max(minutes, 1)) - pace, ran_its_course)
    best = max(scores)
    weights = list(accumulate(exp(score - best) for score in scores))
    low, middle, high = (_PACES[bisect_left(weights, weights[-1] * p)] for p in (0.1, 0.5, 0.9))
    doubt = (high - low) / (2 * NormalDist().inv_cdf(0.9))
    return Pace(exp(middle), max(doubt, _LEAST_DOUBT), counted)


def _fit(spread: NormalDist, length: float, ran_its_course: bool) -> float:
    """The log-likelihood of a match of that length or, if it was cut short, of at least that."""
    if ran_its_course:
        return log((1 - _STRAY_SHARE) * spread.pdf(length) + _STRAY_SHARE * _STRAY_DENSITY)
    return log((1 - _STRAY_SHARE) * (1 - spread.cdf(length)) + _STRAY_SHARE / 2)
