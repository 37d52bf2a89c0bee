"""A round robin's schedule. Every change to it goes through `reschedule`."""

from dataclasses import replace
from datetime import date

from pydantic import BaseModel, ConfigDict

from leagues.competitions.changes import reporting_changes
from leagues.competitions.halves import keeping_first_half
from leagues.competitions.queries import first_open_day
from leagues.competitions.services.pinning import apply_pins, seat_postponed
from leagues.competitions.services.season_rows import StoredSeason
from leagues.competitions.services.walkovers import update_walkovers
from leagues.core.log import log
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, mark_results_changed, save_fields
from leagues.formats.scheduler import Calendar, Season, rest_of_season
from leagues.limits import MATCHES_IN_A_SCHEDULE
from leagues.matches.new_dates import agree_to_move
from leagues.matches.services.results import move_matches
from leagues.matches.services.rounds import discard_empty_nights, night_on
from leagues.models import Round, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


class Plan(BaseModel):
    """Kept in the stage's options, under "schedule"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first_night: date
    cycles: int = 1
    # None puts every round on the first night, as a tournament's pools do.
    rounds_a_night: int | None = 1
    skip: tuple[date, ...] = ()


def plan_of(stage: Stage) -> Plan | None:
    return Plan.model_validate(stage.options["schedule"]) if "schedule" in stage.options else None


def check_skipped_dates(plan: Plan) -> None:
    for day in plan.skip:
        if day.weekday() != plan.first_night.weekday():
            raise Refusal(
                f"{day_name(day)} is a {day:%A}, and the nights are {plan.first_night:%A}s. "
                "Check the dates to skip."
            )


def make_schedule(stage: Stage, plan: Plan, *, by: Actor) -> None:
    """Schedule every meeting still owed, and date the rounds that have not begun by this plan."""
    check_skipped_dates(plan)
    with competition_write(stage.competition, reload=stage), reporting_changes(stage, by):
        if not stage.handler.has_schedule or stage.status == Stage.Status.FINISHED:
            raise Refusal(f"{stage} is not a round robin under way, so it has no schedule to draw.")
        save_fields(stage, options=stage.options | {"schedule": plan.model_dump(mode="json")})
        reschedule(stage, afresh=True, redate=True, by=by)


def reschedule(
    stage: Stage,
    *,
    afresh: bool = False,
    redate: bool = False,
    back_on: tuple[date, ...] = (),
    by: Actor,
) -> None:
    """Fit the rest of the season to its field and its nights. Call it in `competition_write`.

    `rest_of_season` and `Calendar` say what the options do.
    """
    if (plan := plan_of(stage)) is None:
        return
    with reporting_changes(stage, by):
        stored, calendar = StoredSeason(stage), replace(calendar_of(stage, plan), back_on=back_on)
        if redate and not stored.begun:
            calendar = replace(calendar, earliest=date.min)  # To type in a season that is past.
        season = stored.season(plan.cycles, calendar, redate=redate)
        check_size(season)
        if redate:
            _check_first_night(stage, season, calendar)
        is_first = not stored.rounds
        rounds = rest_of_season(season, calendar, afresh=afresh, redate=redate)
        days = [turn.day for turn in rounds if not turn.keeps_day]
        if redate and not days:
            raise Refusal(
                "Everyone has already met that many times. Choose more meetings."
                if any(len(pool) > 1 for pool in season.pools)
                else "A round robin needs at least two to play in it."
            )
        stored.save(rounds)
        update_walkovers(stage)
        apply_pins(stage)
        seat_postponed(stage)
        discard_empty_nights(stage.competition)
        if days and (redate or is_first):
            first, last = day_name(min(days)), day_name(max(days))
            log(stage.competition, by, f"Scheduled {len(days)} rounds, {first} to {last}.")


def move_round(round_: Round, day: date, *, by: Actor) -> None:
    """Matches that were postponed keep their own dates."""
    stage, competition = round_.stage, round_.stage.competition
    with competition_write(competition, reload=round_), keeping_first_half(stage, by):
        before, night = day_name(round_.night.date), night_on(competition, day)
        log(competition, by, f"Moved {round_}.", before=before, after=day_name(day))
        games = competition.games.filter(match__round=round_, date=round_.night.date)
        agree_to_move(stage, round_.night, night, games, round_=round_, by=by)
        if games.update(date=day):
            mark_results_changed(competition.club_id)
        move_matches(round_.matches.filter(night=round_.night), night)
        save_fields(round_, night=night)
        if stage.handler.fixed_opponents:
            update_walkovers(stage)
        seat_postponed(stage)
        discard_empty_nights(competition)


def calendar_of(stage: Stage, plan: Plan) -> Calendar:
    nights = list(stage.competition.nights.all())
    return Calendar(
        plan.first_night,
        plan.rounds_a_night,
        skipped=frozenset([*plan.skip, *(night.date for night in nights if night.finished)]),
        called_off=frozenset(night.date for night in nights if night.called_off),
        earliest=first_open_day(stage),
    )


def check_size(season: Season) -> None:
    matches = sum(len(pool) * (len(pool) - 1) // 2 for pool in season.pools) * season.cycles
    if matches > MATCHES_IN_A_SCHEDULE:
        raise Refusal(
            f"That makes {matches:,} matches, and a schedule holds {MATCHES_IN_A_SCHEDULE:,}. "
            "Split the field into divisions."
        )


def _check_first_night(stage: Stage, season: Season, calendar: Calendar) -> None:
    first = calendar.first_night
    played = (turn.day for turn in season.rounds if turn.keeps_day)
    if first < (last := max(played, default=first)):
        raise Refusal(
            f"Play has reached {day_name(last)}, so the rounds to come cannot start before it."
        )
    if calendar.earliest > date.min and first < tonights_date(stage.competition.club):
        raise Refusal(f"{day_name(first)} has passed. Start the rounds to come on a later night.")
