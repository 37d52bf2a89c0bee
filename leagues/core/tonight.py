"""Which night a moment belongs to, and a date as it reads in a sentence."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dateformat import format as formatted

from leagues.models import Club

NIGHT_ENDS_AT_HOUR = 5


def tonights_date(club: Club) -> date:
    """The only way to ask what day it is. In the small hours it is still yesterday."""
    return night_of(timezone.now(), club.time_zone)


def night_of(moment: datetime, time_zone: str) -> date:
    """A night keeps its date past midnight, until 5 a.m. on the club's clock."""
    local = moment.astimezone(ZoneInfo(time_zone))
    return local.date() - timedelta(days=local.hour < NIGHT_ENDS_AT_HOUR)


def day_name(day: date) -> str:
    return formatted(day, "M j, Y")
