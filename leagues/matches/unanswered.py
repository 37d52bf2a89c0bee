"""Results that wait for the losers to confirm or dispute them."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from leagues.core.tonight import tonights_date
from leagues.models import Competition, Match, MatchGame, Round
from leagues.models.stages import formats_with


def unanswered_results(competition: Competition) -> QuerySet[Match]:
    """The losers can answer until the round is closed and its night is over."""
    tonight = tonights_date(competition.club)
    is_tonight = Q(night__date__gte=tonight) | Q(round__opened_on=tonight)
    round_closed = Q(round__status=Round.Status.CLOSED, night=F("round__night"))
    matches = Match.objects.filter(
        Exists(MatchGame.objects.filter(match=OuterRef("pk"), counted=True)),
        Q(round=None) | ~round_closed | Q(is_tonight, night__finished=False),
        stage__competition=competition,
        status=Match.Status.FINISHED,
        confirmation=Match.Confirmation.NONE,
    )
    if not competition.asks_confirmation:
        matches = matches.filter(stage__format__in=formats_with("always_confirms"))
    return matches.none() if competition.archived else matches
