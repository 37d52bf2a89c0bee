"""What players are told about a night: when, where, and the organiser's notice."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef, Q, QuerySet

from leagues.core.tonight import NIGHT_ENDS_AT_HOUR, tonights_date
from leagues.models import Competition, Match, Stage
from leagues.models.stages import formats_with


class NightDetails(NamedTuple):
    date: date
    starts_at: time | None
    place: str
    notice: str
    has_matches: bool

    def start(self, time_zone: str) -> datetime | None:
        """A time before 5 a.m. is after midnight, since the night lasts until then."""
        if self.starts_at is None:
            return None
        day = self.date + timedelta(days=self.starts_at.hour < NIGHT_ENDS_AT_HOUR)
        return datetime.combine(day, self.starts_at, ZoneInfo(time_zone))


def night_details(competition: Competition) -> dict[date, NightDetails]:
    """Those that have any, in order. A date that a schedule has left needs a notice to show."""
    nights = competition.nights.filter(called_off=False)
    nights = nights.exclude(starts_at=None, place="", notice="")
    nights = nights.annotate(has_matches=Exists(Match.objects.filter(night=OuterRef("pk"))))
    shown = nights.filter(Q(has_matches=True) | ~Q(notice="") | ~Exists(scheduled(competition)))
    return {row[0]: NightDetails(*row) for row in shown.values_list(*NightDetails._fields)}


def undrawn_nights(competition: Competition) -> list[NightDetails]:
    """Those to come that have details, and no matches yet."""
    tonight = tonights_date(competition.club)
    nights = night_details(competition).values()
    return [night for night in nights if night.date >= tonight and not night.has_matches]


def scheduled(competition: Competition) -> QuerySet[Stage]:
    """The stage under way, if its schedule decides which dates are nights."""
    stages = competition.stages.filter(format__in=formats_with("has_schedule"))
    return stages.filter(status=Stage.Status.RUNNING)
