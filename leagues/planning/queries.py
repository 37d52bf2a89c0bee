"""The day's forecast and the plans on offer, in the club's time."""

import datetime as dt
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.core.cache import cache
from django.db.models import Q
from django.utils import timezone
from django.utils.dateformat import format as formatted

from leagues.competitions.competition_templates import TEMPLATES
from leagues.core.day import day_of, moment_on, planned_date, start_of
from leagues.core.tonight import night_of
from leagues.formats.day_plans import DayPlan, Hall, plans_for
from leagues.formats.forecast import Finish, Simulation
from leagues.formats.pace import Pace, room_pace
from leagues.models import CheckIn, Competition, Match, MatchSide, Stage
from leagues.models.stages import formats_with
from leagues.planning.remaining import Remaining, Shortcut
from leagues.planning.shortening import Saving, savings
from scoring.engine import Refusal

_TICK_SECONDS = 120
_STEP_MINUTES = 5
# The desk is warned once the chance of running past the finishing time reaches this.
_WORRYING = 0.25
# With more matches left than this, a forecast stands until the next tick, whatever the results.
_LARGE = 600

# Polls that find the forecast out of date wait for one simulation, and do not each run their own.
_simulating = threading.Lock()


@dataclass(frozen=True)
class FinishRange:
    """On the club's clock, to five minutes."""

    night: dt.date
    earliest: dt.datetime
    latest: dt.datetime
    takes_over_a_day: bool

    def __str__(self) -> str:
        if self.takes_over_a_day:
            return "more than a day later."
        earliest, latest = self._in_words(self.earliest), self._in_words(self.latest)
        return f"at about {latest}" if earliest == latest else f"between {earliest} and {latest}"

    def _in_words(self, moment: dt.datetime) -> str:
        is_later = night_of(moment, str(moment.tzinfo)) != self.night
        return clock_time(moment) + (f" on {formatted(moment, 'l')}" if is_later else "")


@dataclass(frozen=True)
class DayForecast:
    finish: FinishRange
    ends_at: dt.datetime | None
    """When the hall must be left."""
    chance_late: float
    savings: list[Saving]
    """What would shorten the day, if it `looks_late`."""
    pace: Pace
    entrants: int
    has_begun: bool
    starts_now: bool
    """False if it is timed from a start that is still to come."""
    waits: dict[int, int]
    """See `minutes_until_called`."""

    @property
    def looks_late(self) -> bool:
        return self.chance_late >= _WORRYING


@dataclass(frozen=True)
class PlanOnOffer:
    plan: DayPlan
    sure_games: int
    finish: FinishRange
    fits: bool


class _Kept(NamedTuple):
    tick: int
    version: int
    live_version: int
    matches_left: int
    settings: object
    forecast: DayForecast | None


def clock_time(moment: dt.datetime | dt.time) -> str:
    return formatted(moment, "g:i a")


def forecast_tick() -> int:
    """A forecast ages with the clock, so put this in the version of a fragment that shows one."""
    return int(timezone.now().timestamp()) // _TICK_SECONDS


def is_tournament(competition: Competition) -> bool:
    template = TEMPLATES.get(competition.template)
    return bool(template and template.is_tournament)


def play_has_begun(competition: Competition) -> bool:
    """Something has been scored or forfeited, or a second stage has started."""
    matches = Match.objects.filter(stage__competition=competition)
    later = competition.stages.filter(number__gt=1).exclude(status=Stage.Status.PLANNED)
    scored = Q(games__detached=False, games__game__hands__isnull=False)
    return (
        matches.filter(scored | Q(sides__state=MatchSide.State.FORFEIT)).exists()
        or later.exclude(format__in=formats_with("is_consolation")).exists()
    )


def minutes_until_called(competition: Competition) -> dict[int, int]:
    """About how long each match of tonight's that has no table will wait for one, by its id.

    There is none while the tables are paused, or for a match with a side that is marked away.
    """
    forecast = forecast_day(competition)
    return forecast.waits if forecast else {}


def forecast_day(competition: Competition) -> DayForecast | None:
    """None unless matches that queue for tables are left to play. It is kept until one changes."""
    brackets = competition.stages.filter(format__in=formats_with("is_bracket"))
    if not (is_tournament(competition) or brackets.filter(status=Stage.Status.RUNNING).exists()):
        return None
    key = f"forecast:{competition.pk}:{competition.created_at.timestamp()}"
    with _simulating:
        # Read afresh, and before the rows, so that nothing is kept under a newer version.
        current = Competition.objects.select_related("club").filter(pk=competition.pk).first()
        if current is None or current.archived:
            return None
        remaining, tick = Remaining(current, timezone.now()), forecast_tick()
        stages = [(s.status, s.format, s.games, s.rules, s.options) for s in remaining.stages]
        away = CheckIn.objects.filter(night__competition=current, here=False).count()
        settings = (remaining.at_once, current.tables_paused, away, stages)
        kept: _Kept | None = cache.get(key)
        if (
            kept is None
            or (kept.tick, kept.settings) != (tick, settings)
            or _moved(kept, remaining)
        ):
            first = remaining.stages[0]
            # Pools that seat whole rounds, with no number of tables, cannot be simulated.
            is_known = remaining.opening or first.handler.is_bracket or _is_over(first)
            forecast, left = _forecast(remaining) if is_known else (None, 0)
            kept = _Kept(tick, current.version, current.live_version, left, settings, forecast)
            cache.set(key, kept, 2 * _TICK_SECONDS)
    return kept.forecast


def forecast_with_bracket(competition: Competition) -> DayForecast | None:
    """For the page that starts a bracket. After a stage that does not queue, it starts now."""
    return forecast_day(competition) or _forecast(Remaining(competition, timezone.now()))[0]


def plans_on_offer(competition: Competition, entrants: int) -> list[PlanOnOffer]:
    """If none of them fits, there is only one: the quickest."""
    remaining = Remaining(competition, now := timezone.now())
    first, zone = remaining.stages[0], competition.club.time_zone
    day, night = day_of(first), planned_date(first)
    if day is None or night is None or remaining.at_once is None:
        raise Refusal("Give the date, the times and the tables first.")
    if entrants < 2:
        raise Refusal("Enter at least two, or say how many you expect.")
    begins = max(now, start_of(competition, night) or now)
    hall = Hall(
        entrants,
        remaining.at_once,
        int((moment_on(night, day.ends_at, zone, ends=True) - begins).total_seconds() // 60),
        replace(remaining.timing(first), time_limit=day.time_limit),
        remaining.timing(remaining.knockout or first),
        room_pace(),
    )
    return [
        PlanOnOffer(
            offer.plan,
            offer.plan.sure_games(entrants),
            _range(offer.finish, night, begins, zone),
            offer.fits,
        )
        for offer in plans_for(hall)
    ]


def _is_over(stage: Stage) -> bool:
    return stage.status == Stage.Status.FINISHED


def _moved(kept: _Kept, remaining: Remaining) -> bool:
    """A hand in mid-game changes nothing here. Before the start, a check-in changes the field."""
    if kept.matches_left > _LARGE:
        return False
    if remaining.has_begun:
        return kept.version != remaining.competition.version
    return kept.live_version != remaining.competition.live_version


def _forecast(remaining: Remaining) -> tuple[DayForecast | None, int]:
    """With the number of matches that it had to play."""
    night, day, now = remaining.date, remaining.day, remaining.now
    if night is None or (night > remaining.today and remaining.start is None):
        return None, 0
    if not (jobs := remaining.jobs(Shortcut())):
        return None, 0
    begins = now if remaining.is_under_way else max(now, remaining.start or now)
    zone, pace = remaining.competition.club.time_zone, remaining.pace
    finish, calls = Simulation(jobs, remaining.at_once, pace).forecast()
    ends_at, chance_late = None, 0.0
    if day and day.date == night:
        ends_at = moment_on(night, day.ends_at, zone, ends=True)
        chance_late = finish.chance_past((ends_at - begins).total_seconds() / 60)
    forecast = DayForecast(
        finish=_range(finish, night, begins, zone),
        ends_at=ends_at and ends_at.astimezone(ZoneInfo(zone)),
        chance_late=chance_late,
        savings=savings(remaining, jobs) if chance_late >= _WORRYING else [],
        pace=pace,
        entrants=remaining.entrants,
        has_begun=remaining.has_begun,
        starts_now=begins == now,
        waits=dict(_waits(remaining, calls, (begins - now).total_seconds() / 60)),
    )
    return forecast, len(jobs)


def _waits(
    remaining: Remaining, calls: dict[int, float], until_the_start: float
) -> Iterator[tuple[int, int]]:
    queue = remaining.queue
    held = {match.id for match in queue.matches if queue.away.intersection(match.entrants)}
    for match, minutes in calls.items():
        if remaining.date == remaining.today and not queue.paused and match not in held:
            yield match, max(round((until_the_start + minutes) / _STEP_MINUTES), 1) * _STEP_MINUTES


def _range(finish: Finish, night: dt.date, begins: dt.datetime, zone: str) -> FinishRange:
    def after(minutes: float) -> dt.datetime:
        step = 60 * _STEP_MINUTES
        seconds = round((begins.timestamp() + 60 * minutes) / step) * step
        return dt.datetime.fromtimestamp(seconds, ZoneInfo(zone))

    return FinishRange(night, after(finish.earliest), after(finish.latest), finish.takes_over_a_day)
