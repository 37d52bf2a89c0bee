"""Queues a reminder on the day before each night. `wording.reminder` decides who gets it."""

from contextlib import suppress
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from leagues.absences import wording
from leagues.absences.rolls import roll_of
from leagues.core.tonight import long_day
from leagues.core.writes import locked, save_fields
from leagues.mail.services import can_send_mail, queue_mail
from leagues.models import AbsenceSettings, Competition
from pitchleague.plumbing.gone import Gone

FROM_HOUR = 9


def remind_where_due() -> None:
    if not can_send_mail():
        return
    shown = Competition.objects.filter(archived=False, club__hidden_at=None)
    switched_on = AbsenceSettings.objects.filter(reminds=True, competition__in=shown)
    for settings in switched_on.select_related("competition__club"):
        day = _latest_due(settings.competition)
        is_new = settings.reminded_for is not None and settings.reminded_for < day
        if settings.reminded_for is None:  # Just restored, so these may have gone already.
            switched_on.filter(pk=settings.pk, reminded_for=None).update(reminded_for=day)
        elif is_new and settings.competition.nights.filter(date=day, called_off=False).exists():
            with suppress(Gone), locked(settings.competition):
                _remind(settings.competition, day)


def _latest_due(competition: Competition) -> date:
    """Tomorrow, from the morning on. Until then it is today, if the site was down yesterday."""
    local = timezone.now().astimezone(ZoneInfo(competition.club.time_zone))
    return local.date() + timedelta(days=local.hour >= FROM_HOUR)


def _remind(competition: Competition, day: date) -> None:
    settings = AbsenceSettings.objects.get(competition=competition)
    roll = roll_of(competition, day)
    if settings.reminded_for and settings.reminded_for < day and roll and roll.is_announced:
        save_fields(settings, reminded_for=day)
        subject = f"Reminder: {competition} on {long_day(day)}"
        about = {"night": day.isoformat()}
        queue_mail(competition, roll.expected, subject, writer=wording.reminder, about=about)
