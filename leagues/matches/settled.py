"""Which matches are settled. Only an action that names such a match may change it."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from leagues.core.tonight import night_made_on, tonights_date
from leagues.models import Match, MatchGame, MatchSide, Round, Stage

State = MatchSide.State

IS_WAITING = Q(night=F("round__night")) & ~Q(status=Match.Status.FINISHED)


def started_matches(stage: Stage) -> QuerySet[Match]:
    """Those with a line on one of their games."""
    links = MatchGame.objects.filter(match__stage=stage, detached=False, game__last__isnull=False)
    return stage.matches.filter(pk__in=links.values("match"))


def waiting_matches(stage: Stage) -> QuerySet[Match]:
    """Those that have no result yet, and have not been moved from their round's night."""
    return stage.matches.filter(IS_WAITING)


def has_rounds_in_a_table(stage: Stage) -> bool:
    return stage.handler.has_table and stage.handler.has_draw


def rounds_gone_by(stage: Stage) -> QuerySet[Round]:
    """Those whose night is over and left nothing to play, such as a round of only walkovers.

    On nights from before the competition was made, they wait until the typing has reached them.
    """
    if not has_rounds_in_a_table(stage):
        return stage.rounds.none()
    competition, waiting = stage.competition, waiting_matches(stage)
    earlier = waiting.filter(round__number__lt=OuterRef("number"))
    is_reached = Exists(started_matches(stage)) & ~Exists(earlier)
    return stage.rounds.filter(
        Q(night__finished=True) | Q(night__date__lt=tonights_date(competition.club)),
        Q(night__date__gte=night_made_on(competition)) | is_reached,
        Exists(stage.matches.filter(round=OuterRef("pk"))),
        ~Exists(waiting.filter(round=OuterRef("pk"))),
        night__called_off=False,
        stage__status=Stage.Status.RUNNING,
    )


def begun_rounds(stage: Stage) -> QuerySet[Round]:
    """Those that are closed, have a line or have gone by. A forfeit given ahead begins nothing."""
    started = started_matches(stage).values("round")
    return stage.rounds.filter(
        Q(status=Round.Status.CLOSED) | Q(pk__in=started) | Q(pk__in=rounds_gone_by(stage))
    )


def settled_matches(stage: Stage) -> QuerySet[Match]:
    """Those with a line or a forfeit, and the byes and walkovers of rounds that have begun."""
    forfeits = MatchSide.objects.filter(match__stage=stage, state=State.FORFEIT)
    has_come = Q(round=None) | Q(round__in=begun_rounds(stage))
    return stage.matches.filter(
        Q(pk__in=started_matches(stage))
        | Q(pk__in=forfeits.values("match"))
        | Q(has_come, status=Match.Status.FINISHED)
    )
