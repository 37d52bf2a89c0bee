"""The round clock, and calling time. The pads finish the hand in progress and then stop."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.models import Match, Round
from leagues.nights.services.options import HEAD_TABLE, options_of
from pitchleague.plumbing.gone import Gone
from scoring.actors import Actor
from scoring.engine import Refusal

EXTRA_MINUTES = 5


def start_clock(round_: Round, *, by: Actor) -> None:
    """Call time after the night's usual minutes. A clock that is running is left alone."""
    with competition_write(round_.stage.competition, reload=round_):
        _check_open(round_)
        if round_.clock_ends_at is None:
            _add_minutes(round_, options_of(round_.stage).minutes, by)


def extend_clock(round_: Round, *, by: Actor) -> None:
    with competition_write(round_.stage.competition, reload=round_):
        _check_open(round_)
        _add_minutes(round_, EXTRA_MINUTES, by)


def call_time(round_: Round, *, by: Actor) -> None:
    with competition_write(round_.stage.competition, reload=round_):
        _check_open(round_)
        _stop_clock(round_, by, time_called=True)


def play_on(round_: Round, *, by: Actor) -> None:
    """Stop the clock, or take back a call of time. Games that it has ended stay ended."""
    with competition_write(round_.stage.competition, reload=round_):
        _stop_clock(round_, by, time_called=False)


def call_time_where_due() -> None:
    """For the sweep, so that a clock runs out even when the organiser's laptop is shut."""
    for round_ in (
        _due().filter(stage__competition__club__hidden_at=None).select_related("stage__competition")
    ):
        with suppress(Gone), competition_write(round_.stage.competition, even_if_over=True):
            if _due().filter(pk=round_.pk).exists():
                _stop_clock(round_, Actor.system("The clock"), time_called=True)


def follow_head_table(match: Match) -> None:
    """After a result: call time, if the round ends with the head table and this was it."""
    round_ = match.round
    at_the_head = match.table is not None and match.table.number == HEAD_TABLE
    if not (round_ and at_the_head and match.finished and options_of(match.stage).with_head_table):
        return
    round_.refresh_from_db()
    if round_.status == Round.Status.OPEN and match.games.filter(counted=True).exists():
        _stop_clock(round_, Actor.system("The head table"), time_called=True)


def _due() -> QuerySet[Round]:
    return Round.objects.filter(status=Round.Status.OPEN, clock_ends_at__lte=timezone.now())


def _check_open(round_: Round) -> None:
    if round_.status != Round.Status.OPEN:
        raise Refusal(f"{round_} is not being played. Open it first.")


def _add_minutes(round_: Round, minutes: int, by: Actor) -> None:
    ends_at = (round_.clock_ends_at or timezone.now()) + timedelta(minutes=minutes)
    save_fields(round_, clock_ends_at=ends_at, time_called=False)
    log(round_.stage.competition, by, f"Put {minutes} min on the clock of {round_}.")


def _stop_clock(round_: Round, by: Actor, *, time_called: bool) -> None:
    if round_.clock_ends_at or round_.time_called != time_called:
        save_fields(round_, clock_ends_at=None, time_called=time_called)
        words = f"Called time in {round_}." if time_called else f"{round_} plays on, untimed."
        log(round_.stage.competition, by, words)
