"""Whom a message is for."""

from django.db.models import Q

from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.models import Competition, Player, RosterPlace, Substitution


def everyone_in(competition: Competition) -> list[Player]:
    """Its players who have not withdrawn, and whoever has agreed to sit in on a night to come."""
    playing = RosterPlace.objects.filter(
        entry__competition=competition, entry__places__withdrawn_from=None
    )
    sitting_in = Substitution.objects.filter(
        night__competition=competition, night__date__gte=tonights_date(competition.club)
    )
    either = Q(pk__in=playing.values("player")) | Q(pk__in=sitting_in.values("player"))
    return in_name_order(competition.club.players.filter(either, retired=False))
