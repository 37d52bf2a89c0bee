"""Carries a player's name to every copy of it: entries and the seats on score sheets."""

from collections.abc import Iterable

from leagues.models import Entry, MatchGame, Player
from scoring.services import rename_seats


def entry_name(team_name: str, players: Iterable[Player]) -> str:
    return team_name or " & ".join(player.name for player in players)


def spread_name(player: Player) -> None:
    entries = Entry.objects.filter(roster__player=player).prefetch_related("roster__player")
    for entry in entries:
        entry.name = entry_name(entry.team_name, entry.players)
    Entry.objects.bulk_update(entries, ["name"])
    links = MatchGame.objects.filter(seats__player=player).select_related("game")
    for link in links.prefetch_related("seats__player"):
        show_seat_names(link)


def show_seat_names(link: MatchGame) -> None:
    sides = [list(side) for side in link.game.sides]
    for seat in link.seats.all():
        sides[seat.side][seat.position] = seat.player.name
    if sides != link.game.sides:
        rename_seats(link.game, sides)
