"""The site's own periodic tasks. The schedule is in the settings."""

from celery import shared_task
from django.conf import settings
from django.core.management import call_command

from pitchleague import health
from pitchleague.plumbing.copies import copy_database_daily, copy_database_hourly
from pitchleague.sent_once import forget_old_forms
from scoring.services.games import remove_unplayed_games


@shared_task
def heartbeat() -> None:
    health.record_heartbeat()


@shared_task
def cleanup() -> None:
    call_command("clearsessions")
    forget_old_forms()
    remove_unplayed_games()
    copy_database_daily()
    if settings.HALL:
        copy_database_hourly()
