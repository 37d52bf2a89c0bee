"""Who is in the hall tonight."""

from collections.abc import Iterable, Sequence
from datetime import date

from django.db import transaction

from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.names import NameIndex
from leagues.core.rosters import Roster
from leagues.core.tonight import day_name
from leagues.core.writes import (
    after_write,
    bump_live_version,
    check_not_over,
    competition_write,
    lock_competition,
    mark_changed,
)
from leagues.matches.away import short_handed, unfilled_absences
from leagues.matches.queries import list_matches
from leagues.matches.services.rounds import night_on
from leagues.models import CheckIn, Competition, Entry, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def ticks(competition: Competition, day: date) -> dict[int, bool]:
    """By entry: True for checked in, False for away or gone home. The rest have no tick."""
    check_ins = CheckIn.objects.filter(night__competition=competition, night__date=day)
    absent = {entry: False for _, entry in short_handed(competition, [day])}
    return absent | dict(check_ins.values_list("entry", "here"))


def active_entries(stage: Stage) -> list[int]:
    """The ids of those who have not withdrawn."""
    return list(stage.places.filter(withdrawn_from=None).values_list("entry", flat=True))


def not_expected(stage: Stage, day: date) -> set[int]:
    """Those to whom a league's schedule gives no game on one of its nights, as with a bye."""
    if not stage.handler.has_schedule or stage.handler.queues_for_tables:
        return set()
    matches = list_matches(stage.matches.filter(night__date=day), with_games=False)
    playing = {entry for match in matches if match.is_contested for entry in match.entry_ids}
    return set(active_entries(stage)) - playing if matches else set()


def to_be_drawn(stage: Stage, day: date) -> list[int]:
    """Those checked in or, on a night when nobody is, all who are not marked away."""
    ticked = dict.fromkeys(_late_entries(stage, day), True) | ticks(stage.competition, day)
    unticked_play = not any(ticked.values())
    return [entry for entry in active_entries(stage) if ticked.get(entry, unticked_play)]


@transaction.atomic
def check_in(competition: Competition, day: date, entries: Iterable[int]) -> None:
    _tick(competition, day, entries, here=True)


@transaction.atomic
def check_in_everyone(stage: Stage, day: date) -> None:
    """Of those who are expected, except any who are marked away."""
    lock_competition(stage.competition_id)
    left_out = ticks(stage.competition, day).keys() | not_expected(stage, day)
    check_in(
        stage.competition, day, [each for each in active_entries(stage) if each not in left_out]
    )


@transaction.atomic
def check_out(entry: Entry, day: date, *, by: Actor) -> None:
    """Away tonight, or gone home early. Results stand, and later draws leave them out."""
    _tick(entry.competition, day, [entry.pk], here=False)
    if entry.sides.filter(
        match__night__competition=entry.competition, match__night__date=day
    ).exists():
        log(entry.competition, by, entry, f" is away, or left early, on {day_name(day)}.")


def walk_in(competition: Competition, day: date, rosters: Sequence[Roster], *, by: Actor) -> None:
    """Check these people in, first entering those who are not on the list."""
    if not rosters:
        raise Refusal("Type the name of whoever has walked in.")
    with competition_write(competition):
        places = current_stage(competition).places.select_related("entry")
        listed = NameIndex(places, lambda place: place.entry.name)
        known = [place for roster in rosters if (place := listed.get(str(roster)))]
        if gone := next((place for place in known if place.withdrawn), None):
            raise Refusal(f"{gone.entry} has withdrawn. Bring them back under Who plays.")
        new = [roster for roster in rosters if not listed.get(str(roster))]
        added = add_entries(competition, new, by=by) if new else []
        check_in(competition, day, {*(place.entry_id for place in known), *(e.pk for e in added)})


def _late_entries(stage: Stage, day: date) -> list[int]:
    """Those who entered Swiss rounds after that day's first draw, which checked the others in."""
    if not (stage.handler.draws_rounds and stage.handler.fixed_opponents):
        return []
    first = stage.rounds.filter(night__date=day).order_by("number").values("number")[:1]
    return list(stage.places.filter(first_round__gt=first).values_list("entry", flat=True))


def _tick(competition: Competition, day: date, entries: Iterable[int], *, here: bool) -> None:
    lock_competition(competition.pk)
    check_not_over(competition)
    night, entries = night_on(competition, day), list(entries)
    # Phones say who is away, and they follow the version that a plain check-in leaves alone.
    if not here or night.check_ins.filter(here=False, entry__in=entries).exists():
        mark_changed(competition.pk)
    else:
        bump_live_version(competition.pk)
    if here and competition.entry_kind == Competition.EntryKind.PLAYER:
        # They have come after all. A pair that checks in may still need a substitute.
        absences = unfilled_absences(competition, [day])
        if absences.filter(player__roster_places__entry__in=entries).delete()[0]:
            mark_changed(competition.pk)
    CheckIn.objects.bulk_create(
        (CheckIn(night=night, entry_id=entry, here=here) for entry in entries),
        update_conflicts=True,
        unique_fields=["night", "entry"],
        update_fields=["here"],
    )
    after_write(competition)
