"""Standings points that come from the organiser and not from a game."""

from datetime import date

from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write
from leagues.matches.services.rounds import discard_empty_nights, first_unplayed_round, night_on
from leagues.models import Adjustment, Entry, NightTotal, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def adjust_points(stage: Stage, entry: Entry, points: int, reason: str, *, by: Actor) -> Adjustment:
    """Add or deduct points in whatever the table is ranked by. Everyone can read the reason."""
    if not points or not tidy(reason):
        raise Refusal("Give the points to add or deduct, and a reason for the table to show.")
    with competition_write(stage.competition):
        _check_placed(stage, entry)
        adjustment = stage.adjustments.create(
            entry=entry,
            points=points,
            reason=tidy(reason),
            round_number=max(first_unplayed_round(stage) - 1, 1),
        )
        log(stage.competition, by, "Adjusted the points of ", entry, ".", after=str(adjustment))
    return adjustment


def remove_adjustment(adjustment: Adjustment, *, by: Actor) -> None:
    competition, entry = adjustment.stage.competition, adjustment.entry
    with competition_write(competition):
        log(competition, by, "Took back an adjustment for ", entry, ".", before=str(adjustment))
        adjustment.delete()


def set_night_total(stage: Stage, entry: Entry, day: date, points: int, *, by: Actor) -> None:
    with competition_write(stage.competition):
        _check_placed(stage, entry)
        night = night_on(stage.competition, day)
        old = stage.night_totals.filter(entry=entry, night=night).first()
        stage.night_totals.update_or_create(entry=entry, night=night, defaults={"points": points})
        before = str(old.points) if old else ""
        words = ("Gave ", entry, f" a total for {day_name(day)}.")
        log(stage.competition, by, *words, before=before, after=str(points))


def remove_night_total(total: NightTotal, *, by: Actor) -> None:
    competition = total.stage.competition
    with competition_write(competition):
        words = ("Took back the total of ", total.entry, f" for {day_name(total.night.date)}.")
        log(competition, by, *words, before=str(total.points))
        total.delete()
        discard_empty_nights(competition)


def _check_placed(stage: Stage, entry: Entry) -> None:
    if not stage.places.filter(entry=entry).exists():
        raise Refusal(f"{entry} is not playing in {stage}.")
