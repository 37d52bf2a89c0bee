"""Moving play to another day: one round, or the rest of the season."""

from datetime import date, timedelta

from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write
from leagues.matches.services.postponing import move_matches
from leagues.matches.services.rounds import discard_empty_nights, first_unplayed_round, night_on
from leagues.models import Night, Round
from scoring.actors import Actor
from scoring.engine import Refusal


def move_round(round_: Round, day: date, *, by: Actor) -> None:
    competition = round_.stage.competition
    with competition_write(competition):
        round_.refresh_from_db()
        before = day_name(round_.night.date)
        log(competition, by, f"Moved {round_}.", before=before, after=day_name(day))
        _move_round(round_, night_on(competition, day))
        discard_empty_nights(competition)


def skip_night(night: Night, *, by: Actor) -> None:
    """Call a night off: its rounds and all later ones move to the next night of the season."""
    competition, day = night.competition, day_name(night.date)
    with competition_write(competition):
        stage = current_stage(competition)
        rounds = list(stage.rounds.filter(night__date__gte=night.date).select_related("night"))
        if not any(round_.night == night for round_ in rounds):
            raise Refusal(f"No round is scheduled for {day}.")
        if min(round_.number for round_ in rounds) < first_unplayed_round(stage):
            raise Refusal(f"Play has begun on or after {day}. Move single rounds instead.")
        days = sorted({round_.night.date for round_ in rounds})
        following = dict(zip(days, [*days[1:], days[-1] + timedelta(weeks=1)], strict=True))
        for round_ in rounds:
            _move_round(round_, night_on(competition, following[round_.night.date]))
        log(competition, by, f"Called off {day}; later rounds moved back one night.")
        discard_empty_nights(competition)


def _move_round(round_: Round, night: Night) -> None:
    """Matches that were postponed keep their own dates."""
    move_matches(round_.matches.filter(night=round_.night), night)
    round_.night = night
    round_.save(update_fields=["night"])
