"""Whether a club on a laptop has results that are in no backup that was downloaded."""

from django.conf import settings

from leagues.core.tonight import tonights_date
from leagues.core.writes import results_version
from leagues.models import Club, Match, MatchGame, NightTotal
from pitchleague.plumbing.notes import read_note, write_note


def note_download(club: Club, version: int) -> None:
    """`version` is the club's `results_version` from before the backup was written."""
    if settings.HALL:
        write_note(f"backup-{club.pk}", {"version": version})


def needs_backup(club: Club) -> bool:
    if read_note(f"backup-{club.pk}").get("version") == results_version(club.pk):
        return False
    games = MatchGame.objects.filter(competition__club=club, counted=True)
    return games.exists() or NightTotal.objects.filter(entry__competition__club=club).exists()


def is_playing(club: Club) -> bool:
    """Whether tonight has matches left, so that a backup would soon be out of date."""
    tonight = Match.objects.filter(
        night__competition__club=club, night__date=tonights_date(club), night__finished=False
    )
    return tonight.exclude(status=Match.Status.FINISHED).exists()
