"""Saying when the day is, and setting its stages up as a plan has them."""

import datetime as dt

from leagues.competitions.competition_templates import TEMPLATES
from leagues.competitions.services.nights import describe_night
from leagues.competitions.services.stages import check_games, how_it_is_played, set_match_length
from leagues.core.day import Day, day_of, moment_on
from leagues.core.log import log
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.formats.day_plans import DayPlan, Opening
from leagues.formats.deciding import Decide
from leagues.formats.round_robin import snake_pools
from leagues.knockouts.consolation.services import remove_consolation
from leagues.knockouts.queries import KnockoutSettings, knockout_of, settings_of
from leagues.knockouts.services import set_knockout
from leagues.matches.services.rounds import discard_empty_nights, night_on, replace_rounds
from leagues.matches.services.table_queue import set_table_count
from leagues.models import Competition, Match, Stage
from leagues.planning.queries import clock_time, is_tournament, play_has_begun
from leagues.planning.wording import plan_in_words
from scoring.actors import Actor
from scoring.engine import Refusal

_FORMATS = {
    Opening.POOLS: Stage.Format.ROUND_ROBIN,
    Opening.SWISS: Stage.Format.SWISS,
    Opening.KNOCKOUT: Stage.Format.SINGLE_ELIMINATION,
}


def stage_to_plan(competition: Competition) -> Stage:
    """The first, which holds the day."""
    first = competition.stages.earliest("number")
    if not (is_tournament(competition) and first.handler.can_queue):
        raise Refusal(f"{competition} is not a tournament, so it has no day to plan.")
    return first


def set_day(
    competition: Competition,
    *,
    date: dt.date,
    starts_at: dt.time,
    ends_at: dt.time,
    tables: int,
    game_minutes: int | None = None,
    time_limit: int | None = None,
    by: Actor,
) -> None:
    """All but the date can change during play too."""
    zone, ends_at = competition.club.time_zone, dt.time(ends_at.hour, ends_at.minute)
    if moment_on(date, ends_at, zone, ends=True) <= moment_on(date, starts_at, zone):
        raise Refusal("The finishing time must be after the start, and no later than 5 a.m.")
    with competition_write(competition, reload=competition):
        first = stage_to_plan(competition)
        old = day_of(first)
        if old is None or old.date != date:
            _check_date(competition, date)
        if old and old.date != date and old.date >= tonights_date(competition.club):
            competition.nights.filter(date=old.date, matches=None).update(starts_at=None)
        night = night_on(competition, date)
        describe_night(
            competition, date, starts_at=starts_at, place=night.place, notice=night.notice, by=by
        )
        discard_empty_nights(competition)
        given = {"date": date, "ends_at": ends_at, "time_limit": time_limit}
        if (day := Day.model_validate(dict(old or {}) | given)) != old:
            _save(first, day)
            log(competition, by, "Set the day.", before=_summary(old), after=_summary(day))
        set_table_count(competition, tables, by=by)
        knockout = knockout_of(competition)
        if knockout and (settings := settings_of(knockout)).game_minutes != game_minutes:
            set_knockout(
                knockout, settings.model_copy(update={"game_minutes": game_minutes}), by=by
            )


def choose_plan(
    competition: Competition, plan: DayPlan, entrants: int, *, redraw: bool = False, by: Actor
) -> None:
    """Set the stages up for a field of `entrants`. The rules, the entries and their seeds stay.

    With `redraw`, it takes back a draw in which nothing has been played.
    """
    _check_plan(plan, entrants)
    with competition_write(competition, reload=competition):
        first = stage_to_plan(competition)
        if (day := day_of(first)) is None:
            raise Refusal("Give the date, the times and the tables first.")
        if play_has_begun(competition):
            raise Refusal("Play has begun, so the plan stays. Change the format under Bracket.")
        if first.status != Stage.Status.PLANNED:
            if not redraw:
                raise Refusal("The draw has been made, and another plan would take it back.")
            _take_back_the_draw(first, by)
        before = knockout_of(competition)
        minutes = settings_of(before).game_minutes if before else None
        knockout = _set_stages(first, plan)
        chosen = {"entrants": entrants, "pools": plan.pools, "rounds": plan.rounds}
        _save(first, day.model_copy(update=chosen))
        log(
            competition,
            by,
            f"Planned the day for {entrants}.",
            after=" ".join(plan_in_words(plan, entrants)),
        )
        if knockout is not first:
            set_match_length(first, games=plan.games, decided_by=Decide.BEST_OF, by=by)
        set_match_length(knockout, games=plan.knockout_games, decided_by=Decide.BEST_OF, by=by)
        settings = KnockoutSettings(
            qualifiers=plan.through or None, consolation=plan.takes, game_minutes=minutes
        )
        set_knockout(knockout, settings, double=plan.double, by=by)


def _check_date(competition: Competition, date: dt.date) -> None:
    drawn = Match.objects.filter(stage__competition=competition)
    if date < tonights_date(competition.club):
        raise Refusal(f"{day_name(date)} has passed. Choose today or a later day.")
    is_carried_over = date == tonights_date(competition.club) and play_has_begun(competition)
    if drawn.exists() and not (is_carried_over or drawn.filter(night__date=date).exists()):
        raise Refusal(
            f"The matches are drawn, and not for {day_name(date)}. Move them under Matches."
        )


def _check_plan(plan: DayPlan, entrants: int) -> None:
    check_games(plan.knockout_games)
    is_pools, is_swiss = plan.opening is Opening.POOLS, plan.opening is Opening.SWISS
    has_two_stages = is_pools or is_swiss
    wanted = {
        "pools": is_pools,
        "rounds": is_swiss,
        "games": has_two_stages,
        "through": has_two_stages,
    }
    for name, is_wanted in wanted.items():
        if bool(getattr(plan, name)) != is_wanted:
            verb = "needs" if is_wanted else "has no"
            raise Refusal(f"A plan that opens with “{plan.opening}” {verb} “{name}”.")
    if is_pools:
        snake_pools(range(entrants), plan.pools)
    if has_two_stages and not 2 <= plan.through <= entrants - 2 * plan.consolation:
        raise Refusal(f"2 to {entrants} can go through, and a consolation needs two who do not.")
    if plan.consolation and not has_two_stages and entrants < 4:
        raise Refusal("A consolation for first-match losers needs at least 4 in the bracket.")


def _take_back_the_draw(first: Stage, by: Actor) -> None:
    """Anyone who has withdrawn, or was left out of the pools, stays out until brought back."""
    remove_consolation(first, by=by)
    replace_rounds(first, 1, [])
    first.places.update(first_round=1, given_up={})
    first.places.exclude(withdrawn_from=None).update(withdrawn_from=1, results_void=False)
    drawn = {"schedule", "withdrawals"}
    options = {key: value for key, value in first.options.items() if key not in drawn}
    save_fields(first, status=Stage.Status.PLANNED, options=options)
    discard_empty_nights(first.competition)
    log(first.competition, by, "Took back the draw, to plan the day again.")


def _set_stages(first: Stage, plan: DayPlan) -> Stage:
    """Returns the knockout. The first stage is always kept, since the entries are placed in it."""
    competition, is_straight = first.competition, plan.opening is Opening.KNOCKOUT
    template = TEMPLATES["knockout" if is_straight else "open-tournament"]
    save_fields(competition, template=template.key)
    first.places.update(pool="")
    if first.format != (stage_format := _FORMATS[plan.opening]):
        bye = template.ranking_for(stage_format).bye
        save_fields(
            first,
            format=stage_format,
            name=template.stage_name,
            ranking=first.ranking_settings.model_copy(update={"bye": bye}).model_dump(mode="json"),
            options={k: v for k, v in first.options.items() if k not in {"knockout", "left_out"}},
        )
    later = competition.stages.filter(number__gt=first.number)
    if is_straight:
        later.delete()
        return first
    return knockout_of(competition) or competition.stages.create(
        number=first.number + 1,
        name="Knockout",
        format=Stage.Format.SINGLE_ELIMINATION,
        **how_it_is_played(first),
    )


def _save(first: Stage, day: Day) -> None:
    save_fields(first, options=first.options | {"day": day.model_dump(mode="json")})


def _summary(day: Day | None) -> str:
    if day is None:
        return ""
    limit = f", {day.time_limit} min a game" if day.time_limit else ""
    return f"{day_name(day.date)}, until {clock_time(day.ends_at)}{limit}"
