"""Personal links. Each is made when it is first wanted."""

from collections.abc import Sequence

from django.db import transaction
from django.shortcuts import get_object_or_404

from leagues.core.log import log
from leagues.core.writes import lock_club
from leagues.models import PersonalLink, Player
from scoring.actors import Actor


def personal_paths(players: Sequence[Player]) -> dict[Player, str]:
    stored = PersonalLink.objects.filter(player__in=players).reverse()
    links = {link.player_id: link for link in stored}
    new = [PersonalLink(player=player) for player in players if player.pk not in links]
    links |= {link.player_id: link for link in PersonalLink.objects.bulk_create(new)}
    return {player: links[player.pk].get_absolute_url() for player in players}


def personal_path(player: Player) -> str:
    return personal_paths([player])[player]


def player_with(key: str) -> Player:
    """A retired player's link opens nothing."""
    players = Player.objects.select_related("club")
    return get_object_or_404(players, links__key=key, retired=False, club__hidden_at=None)


@transaction.atomic
def replace_link(player: Player, *, by: Actor) -> None:
    lock_club(player.club)
    player.links.all().delete()
    player.links.create()
    log(player.club, by, "Replaced the personal link of ", player, ".")
