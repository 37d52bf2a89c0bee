"""When and where: a match's own time and place, else its night's, competition's or club's."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple, Protocol
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.dateformat import time_format

from leagues.core.tonight import NIGHT_ENDS_AT_HOUR, tonights_date
from leagues.models import Club, Competition, Match, Stage
from leagues.models.stages import formats_with


class About(NamedTuple):
    description: str
    contact: str
    starts_at: time | None
    place: str

    @property
    def in_words(self) -> str:
        return time_and_place(self.starts_at, self.place)


class AnyMatch(Protocol):
    """A `Match` or a `ListedMatch`."""

    @property
    def own_starts_at(self) -> time | None: ...

    @property
    def own_place(self) -> str: ...


class NightDetails(NamedTuple):
    date: date
    starts_at: time | None
    place: str
    notice: str = ""
    called_off: bool = False
    reason: str = ""
    has_matches: bool = False

    def start(self, time_zone: str) -> datetime | None:
        """A time before 5 a.m. is after midnight, since the night lasts until then."""
        if self.starts_at is None:
            return None
        day = self.date + timedelta(days=self.starts_at.hour < NIGHT_ENDS_AT_HOUR)
        return datetime.combine(day, self.starts_at, ZoneInfo(time_zone))

    @property
    def in_words(self) -> str:
        return time_and_place(self.starts_at, self.place)


class Timetable:
    """All of a competition's nights, read in one query when one is first asked for."""

    def __init__(self, competition: Competition) -> None:
        self.competition, self.usual = competition, about(competition)

    def on(self, day: date, match: AnyMatch | None = None) -> NightDetails:
        night = self.nights.get(day) or NightDetails(day, self.usual.starts_at, self.usual.place)
        return _overridden(night, match.own_starts_at, match.own_place) if match else night

    @cached_property
    def nights(self) -> dict[date, NightDetails]:
        """In order: those that have matches, are called off, or have been announced.

        A date that a schedule has left needs a notice to count as announced.
        """
        has_matches = Exists(Match.objects.filter(night=OuterRef("pk")))
        rows = self.competition.nights.annotate(has_matches=has_matches)
        usual, found = self.usual, {}
        for *columns, has_schedule in rows.values_list(
            *NightDetails._fields, Exists(scheduled(self.competition))
        ):
            own = NightDetails(*columns)
            announced = own.notice or (not has_schedule and own.in_words)
            if own.has_matches or own.called_off or announced:
                night = own._replace(starts_at=usual.starts_at, place=usual.place)
                found[own.date] = _overridden(night, own.starts_at, own.place)
        return found

    def to_come(self) -> list[NightDetails]:
        """From tonight on, without those that are called off."""
        tonight = tonights_date(self.competition.club)
        return [n for n in self.nights.values() if n.date >= tonight and not n.called_off]

    def undrawn(self) -> list[NightDetails]:
        return [night for night in self.to_come() if not night.has_matches]


def when_and_where(
    competition: Competition, day: date, match: AnyMatch | None = None
) -> NightDetails:
    """For any date, or a match on it. To ask about several, keep a `Timetable`."""
    return Timetable(competition).on(day, match)


def about(scope: Club | Competition) -> About:
    """A competition takes from its club whatever it leaves empty."""
    club = scope if isinstance(scope, Club) else scope.club
    return About._make(getattr(scope, name) or getattr(club, name) for name in About._fields)


def time_and_place(starts_at: time | None, place: str) -> str:
    """As in "6:30 p.m. · The Legion". Either can be missing."""
    return " · ".join(filter(None, [starts_at and time_format(starts_at, "g:i a"), place]))


def scheduled(competition: Competition) -> QuerySet[Stage]:
    """The stage under way, if its schedule decides which dates are nights."""
    stages = competition.stages.filter(format__in=formats_with("has_schedule"))
    return stages.filter(status=Stage.Status.RUNNING)


def _overridden(night: NightDetails, starts_at: time | None, place: str) -> NightDetails:
    return night._replace(starts_at=starts_at or night.starts_at, place=place or night.place)
