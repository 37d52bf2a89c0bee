"""Keeps who an entry was in all that has happened so far. Call it inside `competition_write`."""

from django.db.models import Q, QuerySet

from leagues.clubs.services.players import entry_name
from leagues.matches.services.matches import begun_games
from leagues.models import Entry, FormerPlace, Match, MatchSide, Round, Stage
from scoring.engine import Refusal

State = MatchSide.State


def keep_former_roster(entry: Entry, team_name: str) -> None:
    """Before its players or name change. `team_name` is the name that it has had until now."""
    sides, players = _settled_sides(entry).filter(former_roster=None), entry.players
    if sides.filter(entries__in=entry.competition.entries.exclude(pk=entry.pk)).exists():
        raise Refusal(f"{entry} has played with drawn partners. Use Replace, or rename the player.")
    former = entry.former_rosters.create(team_name=team_name, name=entry_name(team_name, players))
    FormerPlace.objects.bulk_create(
        FormerPlace(former_roster=former, player=player, position=position)
        for position, player in enumerate(players)
    )
    sides.update(former_roster=former)
    finished = entry.places.filter(stage__status=Stage.Status.FINISHED)
    finished.filter(former_roster=None).update(former_roster=former)
    entry.mentions.filter(former_roster=None).update(former_roster=former)


def respell_team(entry: Entry, team_name: str) -> None:
    """Mend its present team name in the former rosters that had it too."""
    same_name = entry.former_rosters.filter(team_name=entry.team_name)
    same_name.update(team_name=team_name, name=team_name)


def _settled_sides(entry: Entry) -> QuerySet[MatchSide]:
    """A bye or a walkover is drawn as finished, but is settled only once its round has begun."""
    own = Match.objects.filter(sides__entries=entry)
    begun = own.filter(status__in=(Match.Status.PLAYING, Match.Status.FINISHED))
    unopposed = own.filter(sides__state__in=(State.BYE, State.WITHDRAWN))
    rounds = Round.objects.filter(stage__competition=entry.competition).filter(
        Q(status=Round.Status.CLOSED)
        | Q(stage__status=Stage.Status.FINISHED)
        | Q(matches__games__in=begun_games())
    )
    settled = begun.filter(~Q(pk__in=unopposed) | Q(round__in=rounds))
    return MatchSide.objects.filter(pk__in=entry.sides.filter(match__in=settled))
