"""Who may run a club: invitations, removals and handing it over."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from leagues.core.log import log
from leagues.core.writes import club_write, lock_club, save_fields
from leagues.models import Club, Invitation, Match, Membership, Night, PersonalLink, Table
from leagues.models.nights import new_code
from pitchleague.accounts.models import User
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.keys import new_key
from scoring.models import Game

INVITATION_DAYS = 14
NO_SUCH_INVITATION = "This invitation has been used or has run out. Ask for a new one."


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


@transaction.atomic
def invite_organiser(club: Club, *, by: Actor) -> Invitation:
    lock_club(club)
    if by.user and not club.memberships.filter(user=by.user).exists():
        raise Refusal("You have been removed from this club, so you cannot invite anyone to it.")
    log(club, by, "Made an invitation for another organiser.")
    return club.invitations.create(expires_at=timezone.now() + timedelta(days=INVITATION_DAYS))


@transaction.atomic
def revoke_invitation(invitation: Invitation, *, by: Actor) -> None:
    log(invitation.club, by, "Withdrew an invitation.")
    invitation.delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """In a club with no owner, the first person to accept becomes the owner."""
    club = invitation.club
    lock_club(club)
    if club.memberships.filter(user=user).exists():
        return
    used, _ = open_invitations().filter(pk=invitation.pk).delete()
    if not used:
        raise Refusal(NO_SUCH_INVITATION)
    owned = club.memberships.filter(role=Membership.Role.OWNER).exists()
    role = Membership.Role.ORGANISER if owned else Membership.Role.OWNER
    club.memberships.create(user=user, role=role)
    log(club, Actor.of(user), f"Joined as {role}.")


def remove_organiser(membership: Membership, *, replace_cards: bool = False, by: Actor) -> None:
    """Every invitation, link and code that they could have seen stops working too."""
    club = membership.club
    with club_write(club, reload=membership):
        if membership.role == Membership.Role.OWNER:
            raise Refusal("A club needs its owner. Hand it to another organiser first.")
        replaced = "links, codes and table cards" if replace_cards else "links and codes"
        who = Actor.of(membership.user)
        log(club, by, f"Removed the organiser {who}, and replaced the {replaced}.")
        membership.delete()
        _replace_keys(club, cards=replace_cards)


@transaction.atomic
def hand_over(membership: Membership, *, by: Actor) -> None:
    club = membership.club
    lock_club(club)
    club.memberships.update(role=Membership.Role.ORGANISER)
    save_fields(membership, role=Membership.Role.OWNER)
    log(club, by, f"Handed the club to {Actor.of(membership.user)}.")


def _replace_keys(club: Club, *, cards: bool) -> None:
    club.invitations.all().delete()
    save_fields(club, link_key=new_key())
    _fill_column(Match.objects.filter(stage__competition__club=club), "key", new_key)
    _fill_column(Night.objects.filter(competition__club=club), "code", new_code)
    # A game that was set aside may hold the key of its match's link.
    set_aside = Game.objects.filter(link__competition__club=club, link__detached=True)
    _fill_column(set_aside, "key", new_key)
    if cards:
        _fill_column(Table.objects.filter(competition__club=club), "key", new_key)
        PersonalLink.objects.filter(player__club=club).delete()


def _fill_column(rows: QuerySet[Any], column: str, new: Callable[[], str]) -> None:
    """A club can have 100,000 matches, for which `bulk_update` is far too slow."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    pks = rows.order_by().values_list("pk", flat=True)
    ids = (meta.pk.get_db_prep_value(pk, connection) for pk in pks)
    statement = f"UPDATE {quote(meta.db_table)} SET {quote(column)} = %s WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(new(), pk) for pk in ids])
