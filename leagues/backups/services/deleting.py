"""Deleting a club or a competition, with a safety copy that can bring it back."""

from leagues.backups.services.safety_copies import Kind, leave_copies_to_owner, take_safety_copy
from leagues.core.log import log
from leagues.core.writes import club_write
from leagues.models import Club, Competition, Payment
from scoring.actors import Actor
from scoring.models import Game


def delete_club(club: Club) -> None:
    with club_write(club):
        take_safety_copy(club, Kind.DELETED_CLUB)
        leave_copies_to_owner(club)
        delete_without_a_copy(club)


def delete_without_a_copy(club: Club) -> None:
    # A payment keeps its entry from being deleted.
    Payment.objects.filter(entry__competition__club=club).delete()
    Game.objects.filter(link__competition__club=club).delete()
    club.delete()


def delete_competition(competition: Competition, *, by: Actor) -> None:
    with club_write(competition.club):
        competition.refresh_from_db(fields=["name"])
        take_safety_copy(competition.club, Kind.DELETED_COMPETITION, competition)
        log(competition.club, by, f"Deleted {competition} and all its results.")
        # A payment keeps its entry from being deleted.
        Payment.objects.filter(entry__competition=competition).delete()
        Game.objects.filter(link__competition=competition).delete()
        competition.delete()
