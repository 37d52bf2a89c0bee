"""The life of a night: which one a moment belongs to, its state, and its date in a sentence."""

from datetime import date, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone
from django.utils.dateformat import format as formatted

from leagues.models import Club, Competition, MatchGame, Night, Round

NIGHT_ENDS_AT_HOUR = 5


class NightState(StrEnum):
    TO_COME = "to_come"
    BEGUN = "begun"  # A game on it has a line. A forfeit or a postponement begins nothing.
    OVER = "over"  # An organiser has finished it, or it is past 5 a.m.
    CALLED_OFF = "called_off"


def tonights_date(club: Club) -> date:
    """The only way to ask what day it is. In the small hours it is still yesterday."""
    return night_of(timezone.now(), club.time_zone)


def night_of(moment: datetime, time_zone: str) -> date:
    """A night keeps its date past midnight, until 5 a.m. on the club's clock."""
    local = moment.astimezone(ZoneInfo(time_zone))
    return local.date() - timedelta(days=local.hour < NIGHT_ENDS_AT_HOUR)


def night_made_on(competition: Competition) -> date:
    """Its nights before this one were typed in afterwards."""
    return night_of(competition.created_at, competition.club.time_zone)


def nights_with_states(competition: Competition) -> QuerySet[Night]:
    """Each has its `NightState` as `state`."""
    is_past = Q(date__lt=tonights_date(competition.club))
    state = Case(
        When(Q(called_off=True) & ~_has_a_line(), then=Value(NightState.CALLED_OFF.value)),
        When(Q(finished=True) | is_past, then=Value(NightState.OVER.value)),
        When(_has_a_line(), then=Value(NightState.BEGUN.value)),
        default=Value(NightState.TO_COME.value),
    )
    return competition.nights.annotate(state=state)


def state_of(night: Night) -> NightState:
    return NightState(vars(nights_with_states(night.competition).get(pk=night.pk))["state"])


def unplayed_nights(competition: Competition) -> QuerySet[Night]:
    """Those that can be called off: to come, or gone by with nothing played or closed."""
    nights = competition.nights.filter(~_has_a_line(), called_off=False)
    return nights.exclude(rounds__status=Round.Status.CLOSED)


def _has_a_line() -> Q:
    """A match that was put off in mid-play left its finished games on its round's night."""
    games = MatchGame.objects.filter(detached=False, game__last__isnull=False)
    own = games.filter(match__night=OuterRef("pk"), date__gte=OuterRef("date"))
    left = games.filter(match__round__night=OuterRef("pk"), date=OuterRef("date"))
    return Q(Exists(own) | Exists(left))


def day_name(day: date) -> str:
    return formatted(day, "M j, Y")


def long_day(day: date) -> str:
    return formatted(day, "l, F j")
