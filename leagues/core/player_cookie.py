"""The name that a phone's owner picked. It opens nothing: it only says which row to mark.

It is kept in a cookie because iOS may wipe a page's own storage between weekly nights.
"""

import re
from dataclasses import dataclass

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.models import Club, Competition, Player
from pitchleague.plumbing.cookies import set_lasting_cookie

# A player, who is then known in all the club's competitions, or a team with no players listed.
_VALUE = re.compile(r"(player|team)-([0-9a-f]{1,20})")


@dataclass(frozen=True)
class Choice:
    value: str
    name: str


def cookie_name(club: Club) -> str:
    return f"me-{club.slug}"


def choices(competition: Competition) -> list[Choice]:
    players = Player.objects.filter(club=competition.club)
    entered = players.filter(roster_places__entry__competition=competition).values("pk")
    standing_in = competition.nights.values("substitutions__player")
    players = players.filter(Q(pk__in=entered) | Q(pk__in=standing_in))
    found = [Choice(f"player-{player.stable_id}", player.name) for player in players]
    teams = competition.entries.filter(roster=None)
    found += [Choice(f"team-{team.stable_id}", team.name) for team in teams]
    return in_name_order(found, lambda choice: choice.name)


def remember(request: HttpRequest, response: HttpResponse, club: Club, choice: Choice) -> None:
    set_lasting_cookie(request, response, cookie_name(club), choice.value)


def entry_id(request: HttpRequest, competition: Competition) -> int | None:
    """The entry that this phone's owner plays for: their own, or one they stand in for tonight."""
    found = _VALUE.fullmatch(request.COOKIES.get(cookie_name(competition.club), ""))
    if not found:
        return None
    kind, stable_id = found.groups()
    entries = competition.entries.values_list("pk", flat=True)
    if kind == "team":
        return entries.filter(stable_id=stable_id).first()
    tonight = competition.nights.filter(
        date=tonights_date(competition.club), substitutions__player__stable_id=stable_id
    )
    standing_in = entries.filter(roster__player__in=tonight.values("substitutions__absent"))
    return standing_in.first() or entries.filter(roster__player__stable_id=stable_id).last()
