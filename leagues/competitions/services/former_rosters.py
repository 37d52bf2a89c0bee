"""Keeps who an entry was in all that has happened so far. Call it inside `competition_write`."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from leagues.clubs.services.players import entry_name
from leagues.core.tonight import NightState, nights_with_states
from leagues.matches.settled import settled_matches
from leagues.models import Entry, FormerPlace, Match, MatchSide, Stage
from scoring.engine import Refusal


def keep_former_roster(entry: Entry, team_name: str, played: Collection[int]) -> None:
    """Before its players or name change. `team_name` is the name that it has had until now.

    `played` has the ids of its matches that were played on paper, and have no result yet.
    """
    sides, players = _sides_so_far(entry, played).filter(former_roster=None), entry.players
    if sides.filter(entries__in=entry.competition.entries.exclude(pk=entry.pk)).exists():
        raise Refusal(f"{entry} has played with drawn partners. Use Replace, or rename the player.")
    former = entry.former_rosters.create(team_name=team_name, name=entry_name(team_name, players))
    FormerPlace.objects.bulk_create(
        FormerPlace(former_roster=former, player=player, position=position)
        for position, player in enumerate(players)
    )
    sides.update(former_roster=former, seats_former_roster=True)
    over = nights_with_states(entry.competition).filter(Q(state=NightState.OVER)).values("pk")
    to_finish = former.sides.filter(match__status=Match.Status.PLAYING)
    to_finish.exclude(match__night__in=over).update(seats_former_roster=False)
    finished = entry.places.filter(stage__status=Stage.Status.FINISHED)
    finished.filter(former_roster=None).update(former_roster=former)
    entry.mentions.filter(former_roster=None).update(former_roster=former)


def respell_team(entry: Entry, team_name: str) -> None:
    """Mend its present team name in the former rosters that had it too."""
    same_name = entry.former_rosters.filter(team_name=entry.team_name)
    same_name.update(team_name=team_name, name=team_name)


def _sides_so_far(entry: Entry, played: Collection[int]) -> QuerySet[MatchSide]:
    """In a stage that has finished, no round is left for a bye or a walkover to wait for."""
    settled = Q(match__stage__status=Stage.Status.FINISHED, match__status=Match.Status.FINISHED)
    for stage in entry.competition.stages.all():
        settled |= Q(match__in=settled_matches(stage))
    return MatchSide.objects.filter(pk__in=entry.sides.filter(settled | Q(match__in=played)))
