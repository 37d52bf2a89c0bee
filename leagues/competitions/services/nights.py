"""A night's time, place and notice, and the end of its life: calling it off, or finishing it."""

from datetime import date, time

from leagues.competitions.changes import reporting_changes
from leagues.competitions.services.moved_off import move_back, noting_moves
from leagues.competitions.services.schedule import plan_of, reschedule
from leagues.competitions.services.stages import current_stage, stages_in_play
from leagues.core.fields import EARLIEST, LATEST
from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.night_details import scheduled, to_the_minute
from leagues.core.tonight import NightState, day_name, state_of, tonights_date, unplayed_nights
from leagues.core.writes import competition_write, save_fields
from leagues.matches.services.rounds import close_round, discard_empty_nights
from leagues.matches.settled import begun_rounds
from leagues.models import Competition, Match, Night, Round, Stage
from leagues.models.stages import formats_with
from scoring.actors import Actor
from scoring.engine import Refusal


def night_to_describe(competition: Competition, day: date) -> Night | None:
    """With no schedule, any date can be announced, and its night may not be saved yet."""
    if night := competition.nights.filter(date=day).first():
        return night
    is_free = EARLIEST <= day <= LATEST and not scheduled(competition).exists()
    return Night(competition=competition, date=day) if is_free else None


def describe_night(
    competition: Competition,
    day: date,
    *,
    starts_at: time | None,
    place: str,
    notice: str,
    by: Actor,
) -> None:
    """They belong to the date, so they stay when a round is moved off it."""
    with competition_write(competition):
        night = competition.nights.get_or_create(date=day)[0]
        before = _details(night)
        starts_at = to_the_minute(starts_at)
        save_fields(night, starts_at=starts_at, place=tidy(place), notice=tidy(notice))
        if (after := _details(night)) != before:
            words = f"Changed the time, place or notice of {day_name(day)}."
            log(competition, by, words, before=before, after=after)


def _details(night: Night) -> str:
    starts = f"{night.starts_at:%H:%M}" if night.starts_at else ""
    return "; ".join(filter(None, [starts, night.place, night.notice]))


def can_call_off(competition: Competition, day: date) -> bool:
    night = night_to_describe(competition, day)
    if night and night.pk:
        return unplayed_nights(competition).filter(pk=night.pk).exists()
    return night is not None and day >= tonights_date(competition.club)


def call_off(night: Night, reason: str = "", *, by: Actor) -> None:
    """Its rounds and all later ones move back a night, and nothing is put on it again.

    A night that is drawn on the day need not have been saved yet.
    """
    competition, day = night.competition, day_name(night.date)
    with competition_write(competition, reload=night if night.pk else None):
        if not night.pk:
            night = competition.nights.get_or_create(date=night.date)[0]
        if night.called_off:
            raise Refusal(f"{day} has already been called off.")
        if not unplayed_nights(competition).filter(pk=night.pk).exists():
            raise Refusal(f"Play has begun on {day}. Postpone its other matches instead.")
        stage = current_stage(competition)
        with reporting_changes(stage, by):
            save_fields(night, called_off=True, finished=False, reason=tidy(reason))
            log(competition, by, f"Called off {day}.", after=night.reason)
            if plan_of(stage) and stage.status == Stage.Status.RUNNING:
                unopened = {"opened_on": None, "clock_ends_at": None, "time_called": False}
                stage.rounds.filter(night=night).update(status=Round.Status.SCHEDULED, **unopened)
                with noting_moves(stage, night):
                    reschedule(stage, by=by)
            drawn = night.matches.filter(stage__in=stages_in_play(stage))
            if drawn.exclude(status=Match.Status.FINISHED).exists():
                raise Refusal(
                    f"Games are drawn for {day} that no schedule can move. "
                    "Take back the draw, or move its rounds, and then call it off."
                )


def put_back_on(night: Night, *, by: Actor) -> None:
    """Its rounds return and the later ones move up, unless the date has passed."""
    competition = night.competition
    with competition_write(competition, reload=night):
        if not night.called_off:
            return
        stage = current_stage(competition)
        with reporting_changes(stage, by):
            save_fields(night, called_off=False, reason="")
            log(competition, by, f"Put {day_name(night.date)} back on.")
            if plan_of(stage):
                move_back(stage, night.date, by=by)
        discard_empty_nights(competition)


def finish_night(night: Night, *, by: Actor) -> None:
    """Close its rounds, but for any that nobody began. Opening one of them takes this back."""
    competition, day = night.competition, day_name(night.date)
    with competition_write(competition, reload=night):
        state, stage = state_of(night), current_stage(competition)
        if state == NightState.CALLED_OFF:
            raise Refusal(f"{day} was called off, so there is nothing to finish.")
        if night.finished:
            return
        if state == NightState.TO_COME and night.date > tonights_date(competition.club):
            raise Refusal(f"{day} has not come yet. To cancel it, call it off.")
        to_play = night.matches.exclude(status=Match.Status.FINISHED)
        if in_bracket := to_play.filter(stage__format__in=formats_with("is_bracket")).first():
            raise Refusal(f"{in_bracket.stage} still has matches to play on {day}.")
        begun = set(begun_rounds(stage))
        for round_ in () if stage.handler.is_bracket else stage.rounds.filter(night=night):
            waits = round_.status == Round.Status.SCHEDULED and to_play.filter(round=round_)
            if round_ in begun or not waits:
                close_round(round_, by=by)
        save_fields(night, finished=True)
        log(competition, by, f"Finished the night of {day}.")
