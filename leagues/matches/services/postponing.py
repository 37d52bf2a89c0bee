"""Playing a match on another day than its round's."""

from datetime import date

from django.db.models import QuerySet

from leagues.core.log import log, match_words
from leagues.core.tonight import day_name
from leagues.core.writes import mark_results_changed
from leagues.matches.services.lineups import reseat
from leagues.matches.services.results import changing_match
from leagues.matches.services.rounds import discard_empty_nights, night_on
from leagues.models import Match, MatchGame, Night
from scoring.actors import Actor


def postpone_match(match: Match, day: date, *, by: Actor, seen: str = "") -> None:
    """The match stays in its round, but is played, and rated, on another day."""
    with changing_match(match, seen):
        competition, before = match.stage.competition, day_name(match.night.date)
        move_matches(Match.objects.filter(pk=match.pk), night_on(competition, day))
        discard_empty_nights(competition)
        log(competition, by, *match_words(match), ": moved.", before=before, after=day_name(day))
    match.refresh_from_db()


def move_matches(matches: QuerySet[Match], night: Night) -> None:
    ids = list(matches.values_list("pk", flat=True))
    Match.objects.filter(pk__in=ids).update(night=night)
    if MatchGame.objects.filter(match__in=ids).update(date=night.date):
        mark_results_changed(night.competition.club_id)
        for match in Match.objects.filter(pk__in=ids, status=Match.Status.READY):
            reseat(match)
