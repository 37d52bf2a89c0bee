"""When and where: a match's own time and place, else its night's, competition's or club's."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple, Protocol
from zoneinfo import ZoneInfo

from django.db.models import Exists, F, OuterRef, Q, QuerySet, TimeField, Value
from django.db.models.functions import Cast
from django.utils.dateformat import time_format

from leagues.core.tonight import NIGHT_ENDS_AT_HOUR, tonights_date
from leagues.models import Club, Competition, Match, Night, Notice, Stage
from leagues.models.stages import formats_with
from pitchleague.plumbing.compiled import CompiledQuery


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
    finished: bool = False
    has_matches: bool = False
    # Whether any of them is for this date, and was not moved here from its round's.
    has_own_matches: bool = False

    @property
    def is_make_up(self) -> bool:
        return self.has_matches and not self.has_own_matches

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
    """A competition's nights and notices, read in one query when one is first asked for."""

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
        usual, found = self.usual, {}
        for *columns, has_schedule, _ in sorted(row for row in self._rows if not row[-1]):
            own = NightDetails(*columns)
            announced = own.notice or (not has_schedule and own.in_words)
            if own.has_matches or own.called_off or announced:
                night = own._replace(starts_at=usual.starts_at, place=usual.place)
                found[own.date] = _overridden(night, own.starts_at, own.place)
        return found

    @property
    def notices(self) -> list[str]:
        """Those on show, the oldest first."""
        rows = sorted((row for row in self._rows if row[-1]), key=lambda row: row[-1])
        return [NightDetails(*row[:-2]).notice for row in rows]

    def from_tonight(self) -> list[NightDetails]:
        tonight = tonights_date(self.competition.club)
        return [night for night in self.nights.values() if night.date >= tonight]

    def nights_off(self) -> list[NightDetails]:
        return [night for night in self.from_tonight() if night.called_off]

    def to_come(self) -> list[NightDetails]:
        return [night for night in self.from_tonight() if not night.called_off]

    def for_everyone(self) -> list[NightDetails]:
        """From tonight, unless it is finished. Those that are called off are among them."""
        return [night for night in self.from_tonight() if not (night.finished or night.is_make_up)]

    def undrawn(self) -> list[NightDetails]:
        return [night for night in self.to_come() if not night.has_matches]

    @cached_property
    def _rows(self) -> list[tuple[Any, ...]]:
        return _timetable_rows.tuples(self.competition.pk, tonights_date(self.competition.club))


@CompiledQuery
def _timetable_rows(competition: int, tonight: date) -> QuerySet[Night, Any]:
    """A `NightDetails`, whether there is a schedule, and a notice's id or 0 for a night.

    A union, because every page needs both, and the standings have one query to spare.
    """
    no, empty = Value(False), Value("")
    matches = Match.objects.filter(night=OuterRef("pk"))
    own = matches.filter(Q(round=None) | Q(round__night=F("night")))
    rows = Night.objects.filter(competition=competition)
    rows = rows.annotate(has_matches=Exists(matches), has_own_matches=Exists(own))
    nights = rows.values_list(*NightDetails._fields, Exists(scheduled(competition)), Value(0))
    notices = Notice.objects.filter(competition=competition, ends_on__gte=tonight).values_list(
        "ends_on", Cast(Value(None), TimeField()), empty, "text", no, empty, *[no] * 4, "pk"
    )
    return nights.order_by().union(notices.order_by(), all=True)


def when_and_where(
    competition: Competition, day: date, match: AnyMatch | None = None
) -> NightDetails:
    """For any date, or a match on it. To ask about several, keep a `Timetable`."""
    return Timetable(competition).on(day, match)


def current_notices(competition: Competition) -> QuerySet[Notice]:
    return competition.notices.filter(ends_on__gte=tonights_date(competition.club))


def about(scope: Club | Competition) -> About:
    """A competition takes from its club whatever it leaves empty."""
    club = scope if isinstance(scope, Club) else scope.club
    return About._make(getattr(scope, name) or getattr(club, name) for name in About._fields)


def time_and_place(starts_at: time | None, place: str) -> str:
    """As in "6:30 p.m. · The Legion". Either can be missing."""
    clock = time_format(starts_at, "g:i a") if starts_at else ""
    return " · ".join(filter(None, [clock, place]))


def to_the_minute(moment: time | None) -> time | None:
    return moment and time(moment.hour, moment.minute)


def scheduled(competition: Competition | int) -> QuerySet[Stage]:
    """The stage under way, if its schedule decides which dates are nights."""
    stages = Stage.objects.filter(competition=competition, format__in=formats_with("has_schedule"))
    return stages.filter(status=Stage.Status.RUNNING)


def _overridden(night: NightDetails, starts_at: time | None, place: str) -> NightDetails:
    return night._replace(starts_at=starts_at or night.starts_at, place=place or night.place)
