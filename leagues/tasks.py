"""Celery's tasks. Each takes ids, and is safe to run twice, late or not at all."""

from celery import shared_task

from leagues.absences.asking import follow_up_where_due
from leagues.absences.reminders import remind_where_due
from leagues.backups.services.deleting import discard_old_copies
from leagues.core.background import queue_after_commit
from leagues.files.services.hidden import discard_abandoned_imports
from leagues.files.services.importing import discard_old_uploads
from leagues.mail.sending import send_waiting, sweep_mail
from leagues.matches.services.table_queue import call_where_due
from leagues.nights.services.clock import call_time_where_due
from leagues.race.services import outlooks_behind, refresh_outlooks
from leagues.ratings.services import catch_up, clubs_behind
from leagues.sign_ups.placing import serve_where_due
from leagues.standings.queries import competitions_behind, refresh_snapshots


@shared_task
def refresh_standings(competition_id: int) -> None:
    refresh_snapshots(competition_id)
    refresh_outlooks(competition_id)


@shared_task
def recompute_ratings(club_id: int) -> None:
    catch_up(club_id)


@shared_task
def send_mail() -> None:
    send_waiting()


@shared_task
def sweep() -> None:
    """Mind the clocks and tables, and queue whatever is behind, such as work lost with Redis."""
    call_time_where_due()
    call_where_due()
    discard_old_uploads()
    discard_old_copies()
    follow_up_where_due()
    remind_where_due()
    serve_where_due()
    sweep_mail()
    for competition_id in sorted({*competitions_behind(), *outlooks_behind()}):
        queue_after_commit(refresh_standings.name, competition_id)
    for club_id in clubs_behind():
        queue_after_commit(recompute_ratings.name, club_id)
    discard_abandoned_imports()
