"""Where every entry of a competition stands, for My night and for a finished score pad."""

from dataclasses import replace

from leagues.core.tonight import tonights_date
from leagues.models import Competition
from leagues.planning.queries import forecast_tick, is_tournament
from leagues.public.whereabouts.answer import Whereabouts
from leagues.public.whereabouts.event import Event
from leagues.public.whereabouts.playing import with_a_match
from leagues.public.whereabouts.resting import without_a_match
from pitchleague.plumbing.made_once import made_once
from pitchleague.plumbing.read_aside import read_aside


def whereabouts(competition: Competition) -> dict[int, Whereabouts]:
    """By entry id, in the same number of queries however many there are."""
    event = Event(competition)
    undrawn = next(iter(event.timetable.undrawn()), None)
    tonight = event.timetable.on(event.desk.today)

    def of(entry: int) -> Whereabouts:
        found = with_a_match(event, entry)
        found = found or replace(without_a_match(event, entry), details=undrawn)
        if not (tonight.called_off or (found.details and found.details.date == tonight.date)):
            return replace(found, notice=tonight.notice)
        return found

    return {entry: of(entry) for entry in competition.entries.values_list("pk", flat=True)}


def waits_version(competition: Competition) -> int:
    """Changes with the clock where matches can queue, since an expected wait ages."""
    return forecast_tick() if competition.table_count or is_tournament(competition) else 0


def shared_whereabouts(competition: Competition) -> dict[int, Whereabouts]:
    """The same, worked out once for each version of the competition and shared by all phones.

    It takes the whole hall's tables and their forecast, so a pad may get it a poll late.
    """
    return read_aside(_shared, competition, default={})


def _shared(competition: Competition) -> dict[int, Whereabouts]:
    today = tonights_date(competition.club)
    version = (competition.created_at, competition.version, today, waits_version(competition))
    return made_once(f"whereabouts {competition.pk}", version, lambda: whereabouts(competition))
