"""What calling a night off moved, so that putting it back on can move it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.db.models import F
from pydantic import BaseModel, TypeAdapter

from leagues.competitions.queries import first_open_day
from leagues.competitions.services.schedule import reschedule
from leagues.core.writes import save_fields
from leagues.matches.services.results import move_matches
from leagues.matches.services.rounds import night_on
from leagues.matches.settled import started_matches
from leagues.models import Night, Stage
from scoring.actors import Actor


class MovedOff(BaseModel):
    """Kept in the stage's options, under "moved_off" and the night's date."""

    rounds: int = 0
    # By match number: the date that it had been postponed to, and its date after the call-off.
    postponed: dict[int, tuple[date, date]] = {}


_BY_NIGHT = TypeAdapter(dict[date, MovedOff])


@contextmanager
def noting_moves(stage: Stage, night: Night) -> Iterator[None]:
    """Around the rescheduling that clears the night."""
    rounds = stage.rounds.filter(night=night)
    postponed = stage.matches.exclude(night=F("round__night")).values_list("number", "night__date")
    had, before = rounds.count(), dict(postponed)
    yield
    # A match also stops being postponed when its round moves to the same date.
    changed = dict(before.items() - set(postponed.all()))
    after = stage.matches.filter(number__in=changed).values_list("number", "night__date")
    dates = {number: (changed[number], day) for number, day in after}
    moved = MovedOff(rounds=had - rounds.count(), postponed=dates)
    _save(stage, _noted(stage) | {night.date: moved})


def move_back(stage: Stage, day: date, *, by: Actor) -> None:
    """Nothing goes to a date that has passed. A match that was moved or begun since stays."""
    noted, earliest = _noted(stage), first_open_day(stage)
    moved = noted.pop(day, MovedOff())
    _save(stage, noted)
    if day < earliest or stage.status != Stage.Status.RUNNING:
        return
    off = stage.competition.nights.filter(called_off=True).values_list("date", flat=True)
    unplayed = stage.matches.exclude(pk__in=started_matches(stage))
    returning = [
        (match, was)
        for number, (was, now) in moved.postponed.items()
        for match in unplayed.filter(number=number, night__date=now)
        if was >= earliest and was not in off
    ]
    if moved.rounds:
        reschedule(stage, back_on=(day,) * moved.rounds, by=by)
    for match, was in returning:
        move_matches(stage.matches.filter(pk=match.pk), night_on(stage.competition, was))
        match.refresh_from_db()
        stage.handler.after_match_moved(match, by)


def _noted(stage: Stage) -> dict[date, MovedOff]:
    return _BY_NIGHT.validate_python(stage.options.get("moved_off", {}))


def _save(stage: Stage, noted: dict[date, MovedOff]) -> None:
    stored = _BY_NIGHT.dump_python(noted, mode="json")
    save_fields(stage, options=stage.options | {"moved_off": stored})
