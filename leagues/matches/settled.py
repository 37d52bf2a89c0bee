"""Which matches are settled. Only an action that names such a match may change it."""

from django.db.models import Q, QuerySet

from leagues.models import Match, MatchGame, MatchSide, Round, Stage

State = MatchSide.State


def started_matches(stage: Stage) -> QuerySet[Match]:
    """Those with a line on one of their games."""
    links = MatchGame.objects.filter(match__stage=stage, detached=False, game__last__isnull=False)
    return stage.matches.filter(pk__in=links.values("match"))


def begun_rounds(stage: Stage) -> QuerySet[Round]:
    """Those that are closed or have a line. A forfeit or a postponement begins nothing."""
    started = started_matches(stage).values("round")
    return stage.rounds.filter(Q(status=Round.Status.CLOSED) | Q(pk__in=started))


def settled_matches(stage: Stage) -> QuerySet[Match]:
    """Those with a line or a forfeit, and the byes and walkovers of rounds that have begun."""
    forfeits = MatchSide.objects.filter(match__stage=stage, state=State.FORFEIT)
    has_come = Q(round=None) | Q(round__in=begun_rounds(stage))
    return stage.matches.filter(
        Q(pk__in=started_matches(stage))
        | Q(pk__in=forfeits.values("match"))
        | Q(has_come, status=Match.Status.FINISHED)
    )
