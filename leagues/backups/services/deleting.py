"""Deleting a club or a competition, and the safety copies that can bring either back."""

from datetime import timedelta
from io import BytesIO
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from leagues.backups.archive.zip_file import write_archive
from leagues.clubs.services.players import drop_from_unfinished_imports
from leagues.core.log import log
from leagues.core.writes import club_write, keep_results_version
from leagues.files.services.sizes import check_tables_can_wait
from leagues.models import Club, Competition, Match, Membership, Payment, SafetyCopy
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.models import Game

KEPT_DAYS = 30
Kind = SafetyCopy.Kind


def delete_club(club: Club) -> None:
    _check_tables_can_wait(club)
    with club_write(club):
        take_safety_copy(club, Kind.DELETED_CLUB)
        # The club's copies outlive it, and from now on belong to its last owner.
        club.safety_copies.filter(kind=Kind.UPLOADED).delete()
        owner = club.memberships.filter(role=Membership.Role.OWNER).first()
        club.safety_copies.update(last_owner=owner.user_id if owner else None)
        delete_without_a_copy(club)


def delete_without_a_copy(club: Club) -> None:
    # A payment keeps its entry from being deleted.
    Payment.objects.filter(entry__competition__club=club).delete()
    Game.objects.filter(link__competition__club=club).delete()
    drop_from_unfinished_imports(club.players.all())
    club.delete()


def delete_competition(competition: Competition, *, by: Actor) -> None:
    _check_tables_can_wait(competition.club)
    with club_write(competition.club):
        competition.refresh_from_db(fields=["name"])
        take_safety_copy(competition.club, Kind.DELETED_COMPETITION, competition)
        log(competition.club, by, f"Deleted {competition} and all its results.")
        # A payment keeps its entry from being deleted.
        Payment.objects.filter(entry__competition=competition).delete()
        Game.objects.filter(link__competition=competition).delete()
        keep_results_version(competition)
        competition.delete()


def take_safety_copy(club: Club, kind: Kind, deleted: Competition | None = None) -> None:
    """Call it inside `club_write`, in the transaction that goes on to delete."""
    write_archive(file := BytesIO(), club)
    name, competition = (deleted.name, deleted.pk) if deleted else (club.name, None)
    _store(club, kind, file.getvalue(), name=name, competition_id=competition)


def keep_upload(club: Club, content: bytes) -> SafetyCopy:
    """Keep a backup while its owner reads what restoring it would change."""
    club.safety_copies.filter(kind=Kind.UPLOADED).delete()
    return _store(club, Kind.UPLOADED, content, name=club.name)


def reclaim_copies(club: Club) -> None:
    """Link a restored club to the copies from before its deletion."""
    owner = club.memberships.filter(role=Membership.Role.OWNER).values("user")
    left = SafetyCopy.objects.filter(club=None, club_created_at=club.created_at)
    left.filter(last_owner__in=owner).update(club=club)


def copies_for(user: User) -> QuerySet[SafetyCopy]:
    """Newest first. A deleted club shows only its last, since the others may hold revoked keys."""
    owned = user.memberships.filter(role=Membership.Role.OWNER).values("club")
    left = SafetyCopy.objects.filter(club=None, last_owner=user).order_by("pk")
    last = dict(left.values_list("club_created_at", "pk"))
    copies = SafetyCopy.objects.filter(Q(club__in=owned) | Q(pk__in=last.values()))
    return copies.select_related("club").defer("content")


def discard_copy(copy: SafetyCopy) -> None:
    """For a deleted club, this deletes its earlier copies too."""
    if copy.club_id is None:
        same_club = {"last_owner": copy.last_owner_id, "club_created_at": copy.club_created_at}
        SafetyCopy.objects.filter(club=None, **same_club).delete()
    else:
        copy.delete()


def discard_old_copies() -> None:
    """A copy must be too old on two days, so one evening with a wrong clock deletes nothing."""
    now, copies = timezone.now(), SafetyCopy.objects
    oldest = now - timedelta(days=KEPT_DAYS)
    if not copies.exclude(created_at__gt=oldest, expired_at=None).exists():
        return  # Without taking SQLite's write lock.
    copies.filter(Q(created_at__gt=oldest) | Q(expired_at__gt=now)).update(expired_at=None)
    copies.filter(expired_at__lt=now - timedelta(days=1)).delete()
    copies.filter(created_at__lte=oldest, expired_at=None).update(expired_at=now)


def _check_tables_can_wait(club: Club) -> None:
    """A safety copy reads the whole club under the lock."""
    matches = Match.objects.filter(stage__competition__club=club).count()
    check_tables_can_wait(matches, "takes a safety copy of")


def _store(club: Club, kind: Kind, content: bytes, **fields: Any) -> SafetyCopy:
    return club.safety_copies.create(
        kind=kind, content=content, club_created_at=club.created_at, **fields
    )
