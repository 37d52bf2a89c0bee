"""Celery's tasks. Each takes ids, and is safe to run twice, late or not at all."""

from celery import shared_task

from leagues.background import queue_after_commit
from leagues.services.club.safety_copies import discard_old_copies
from leagues.services.figures.ratings import catch_up, clubs_behind
from leagues.services.figures.standings import competitions_behind, refresh_snapshots
from leagues.services.importing.uploads import discard_old_uploads


@shared_task
def refresh_standings(competition_id: int) -> None:
    refresh_snapshots(competition_id)


@shared_task
def recompute_ratings(club_id: int) -> None:
    catch_up(club_id)


@shared_task
def sweep() -> None:
    """Mind the round clocks, and queue whatever is behind, such as work lost with Redis."""
    # Every service that writes imports this module, to queue its tasks.
    from leagues.services.night.clock import call_time_where_due

    call_time_where_due()
    discard_old_uploads()
    discard_old_copies()
    for competition_id in competitions_behind():
        queue_after_commit(refresh_standings, competition_id)
    for club_id in clubs_behind():
        queue_after_commit(recompute_ratings, club_id)
