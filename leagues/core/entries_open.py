"""Whether a competition takes sign-ups now."""

from django.db.models import Q
from django.utils import timezone

from leagues.core.tonight import tonights_date
from leagues.models import Competition, Round, Stage


def takes_sign_ups(competition: Competition) -> bool:
    """It makes no query while sign-up is off."""
    closes_at = competition.sign_up_closes_at
    is_late = closes_at is not None and closes_at <= timezone.now()
    return competition.sign_up_open and not (is_late or is_field_fixed(competition))


def is_field_fixed(competition: Competition) -> bool:
    """Whether only an organiser may change who plays: from the draw on.

    A league is scheduled well ahead, so there it is from the start of play.
    """
    begun = list(competition.stages.exclude(status=Stage.Status.PLANNED))
    if competition.archived or not begun:
        return competition.archived
    stage = begun[-1]
    if stage.number > 1 or not stage.handler.has_schedule or stage.handler.deals_pools():
        return True
    in_play = (
        Q(status__in=(Round.Status.OPEN, Round.Status.CLOSED))
        | Q(night__date__lt=tonights_date(competition.club))
        | Q(night__finished=True)
    )
    games = competition.games.filter(detached=False, game__last__isnull=False)
    return stage.rounds.filter(in_play).exists() or games.exists()
