"""A tournament's day, as the director planned it. The start is on its night, with the place."""

import datetime as dt
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from leagues.core.tonight import NIGHT_ENDS_AT_HOUR, tonights_date
from leagues.limits import MINUTES_ON_THE_CLOCK
from leagues.models import Competition, Match, Stage

USUAL_POOL = 4


class Day(BaseModel):
    """Kept in the first stage's options, under "day"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    date: dt.date
    ends_at: dt.time
    # Minutes for each game of a pool or Swiss match.
    time_limit: int | None = Field(default=None, ge=1, le=MINUTES_ON_THE_CLOCK)
    # Of the plan that was chosen, what the stages do not hold. Each is 0 where there is none.
    entrants: int = 0
    pools: int = 0
    rounds: int = 0


def day_of(stage: Stage) -> Day | None:
    return Day.model_validate(stage.options["day"]) if "day" in stage.options else None


def moment_on(night: dt.date, time: dt.time, time_zone: str, *, ends: bool = False) -> dt.datetime:
    """In UTC, so that a length is right when the clocks change. A night lasts until 5 a.m."""
    dawn = dt.time(NIGHT_ENDS_AT_HOUR)
    day = night + dt.timedelta(days=time < dawn or (ends and time == dawn))
    return dt.datetime.combine(day, time, ZoneInfo(time_zone)).astimezone(dt.UTC)


def start_of(competition: Competition, night: dt.date) -> dt.datetime | None:
    time = competition.nights.filter(date=night).values_list("starts_at", flat=True).first()
    return None if time is None else moment_on(night, time, competition.club.time_zone)


def planned_date(stage: Stage) -> dt.date | None:
    """The date to start the stage on, if that is known. A later stage follows on the same day."""
    competition = stage.competition
    day, today = day_of(competition.stages.earliest("number")), tonights_date(competition.club)
    if day is None or day.date < today or (day.date > today and stage.number > 1):
        return None
    return None if competition.nights.filter(date=day.date, called_off=True).exists() else day.date


def pools_for(stage: Stage, entrants: int) -> int:
    """As many as were planned, if that many can be filled."""
    day = day_of(stage)
    return max(min((day and day.pools) or round(entrants / USUAL_POOL), entrants // 2), 1)


def time_limit_of(stage: Stage) -> int | None:
    """Minutes a game. A bracket is played out."""
    day = day_of(stage)
    return day.time_limit if day and not stage.handler.is_bracket else None


def time_is_up_at(called_at: dt.datetime, start: dt.datetime | None, minutes: int) -> dt.datetime:
    """A match that was called early is timed from the day's `start`."""
    return max(called_at, start or called_at) + dt.timedelta(minutes=minutes)


def out_of_time_at(match: Match) -> dt.datetime | None:
    """It is worked out when a pad asks, so no clock has to be started or stopped."""
    if not (match.called_at and (limit := time_limit_of(match.stage))):
        return None
    start = start_of(match.stage.competition, match.night.date)
    return time_is_up_at(match.called_at, start, limit * match.games_wanted)
