"""Merging two records of one person."""

from django.db.models import Q

from leagues.models import (
    Partnership,
    Player,
    RosterPlace,
    Seat,
    Substitution,
)
from leagues.problems import Problem
from leagues.services.changes import changing_club
from leagues.services.club.players import find_or_add_partnerships
from leagues.services.club.renaming import spread_name
from leagues.services.log import log
from scoring.actors import Actor


def merge_players(duplicate: Player, *, into: Player, by: Actor) -> None:
    """Give `into` all of the duplicate's results, and delete the duplicate."""
    with changing_club(into.club):
        _check_one_person(duplicate, into)
        pairs = Partnership.objects.filter(Q(first=duplicate) | Q(second=duplicate))
        for pair in pairs.exclude(first=into).exclude(second=into):
            partner = pair.second if pair.first == duplicate else pair.first
            [merged] = find_or_add_partnerships(into.club, [(into, partner)])
            pair.entries.update(partnership=merged)
        duplicate.roster_places.update(player=into)
        duplicate.seats.update(player=into)
        duplicate.mentions.update(player=into)
        Seat.objects.filter(substitute_for=duplicate).update(substitute_for=into)
        Seat.objects.filter(player=into, substitute_for=into).update(substitute_for=None)
        both = [duplicate, into]
        Substitution.objects.filter(absent__in=both, player__in=both).delete()
        Substitution.objects.filter(absent=duplicate).update(absent=into)
        Substitution.objects.filter(player=duplicate).update(player=into)
        into.email, into.phone = into.email or duplicate.email, into.phone or duplicate.phone
        into.save(update_fields=["email", "phone"])
        log(into.club, by, "Merged a duplicate into ", into, ".", before=duplicate.name)
        duplicate.delete()
        spread_name(into)


def _check_one_person(duplicate: Player, into: Player) -> None:
    if duplicate == into or duplicate.club_id != into.club_id:
        raise Problem("Choose another player of this club to merge with.")
    entered = RosterPlace.objects.filter(player=into).values("entry__competition")
    if clash := duplicate.roster_places.filter(entry__competition__in=entered).first():
        raise Problem(
            f"{duplicate} and {into} are both entered in {clash.entry.competition}, so they cannot "
            "be one person. If one has no results there, remove that one from it first."
        )
    if duplicate.seats.filter(link__seats__player=into).exists():
        raise Problem(f"{duplicate} and {into} sat at the same table, so they are two people.")
