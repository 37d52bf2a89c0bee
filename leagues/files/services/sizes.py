"""What keeps a large import, or its undoing, from holding up the tables that are playing."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from leagues.models import Competition, Match
from pitchleague.plumbing.own_process import restart_in_own_process
from scoring.engine import Refusal
from scoring.models import Hand

# Each of these is a quarter of a second's work or less.
LARGE_FILE_BYTES = 50_000
MANY_MATCHES = 1_000

_PLAYING_WITHIN_MINUTES = 10


def leave_the_server_if_large(competition: Competition | None, file_bytes: int = 0) -> None:
    stored = Match.objects.filter(stage__competition=competition).count() if competition else 0
    if file_bytes > LARGE_FILE_BYTES or stored > MANY_MATCHES:
        restart_in_own_process()


def check_tables_can_wait(matches: int, does: str = "changes or schedules") -> None:
    """These are changed in one transaction, and on SQLite every save would wait for its end."""
    if matches <= MANY_MATCHES or connection.vendor != "sqlite":
        return
    since = timezone.now() - timedelta(minutes=_PLAYING_WITHIN_MINUTES)
    if Hand.objects.filter(game__finished=False, at__gt=since).exists():
        raise Refusal(
            f"That {does} {matches:,} matches at once, and more than "
            f"{MANY_MATCHES:,} would hold up the games that are being scored on this site now. "
            "Nothing was changed. Try again when they have finished, "
            f"or have had no hand for {_PLAYING_WITHIN_MINUTES} minutes."
        )
