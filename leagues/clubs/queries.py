"""What a club's front page says about each of its competitions, in one query."""

from django.db.models import Count, OuterRef, Subquery

from leagues.core.tonight import tonights_date
from leagues.models import Club, Competition, Match


def competitions_of(club: Club) -> list[Competition]:
    """Each has `entry_count`, and `next_night`: the first date from today with a match to play."""
    to_play = Match.objects.filter(
        stage__competition=OuterRef("pk"), night__date__gte=tonights_date(club)
    )
    dates = to_play.exclude(status=Match.Status.FINISHED).order_by("night__date")
    return list(
        club.competitions.annotate(
            entry_count=Count("entries"), next_night=Subquery(dates.values("night__date")[:1])
        ).order_by("-created_at", "-id")
    )
