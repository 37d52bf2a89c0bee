"""Moving play to another day: one match, one round, or the rest of the season."""

from datetime import date, timedelta

from django.db.models import QuerySet

from leagues.competitions.services.stages import current_stage
from leagues.core.log import log, match_words
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, mark_results_changed
from leagues.matches.services.lineups import reseat
from leagues.matches.services.results import changing_match
from leagues.matches.services.rounds import discard_empty_nights, first_unplayed_round, night_on
from leagues.models import Match, MatchGame, Night, Round
from scoring.actors import Actor
from scoring.engine import Refusal


def postpone_match(match: Match, day: date, *, by: Actor, seen: str = "") -> None:
    """The match stays in its round, but is played, and rated, on another day."""
    with changing_match(match, seen):
        competition, before = match.stage.competition, day_name(match.night.date)
        _move(Match.objects.filter(pk=match.pk), night_on(competition, day))
        discard_empty_nights(competition)
        log(competition, by, *match_words(match), ": moved.", before=before, after=day_name(day))
    match.refresh_from_db()


def move_round(round_: Round, day: date, *, by: Actor) -> None:
    competition = round_.stage.competition
    with competition_write(competition):
        round_.refresh_from_db()
        before = day_name(round_.night.date)
        log(competition, by, f"Moved {round_}.", before=before, after=day_name(day))
        _move_round(round_, night_on(competition, day))
        discard_empty_nights(competition)


def skip_night(night: Night, *, by: Actor) -> None:
    """Call a night off: its rounds and all later ones move to the next night of the season."""
    competition, day = night.competition, day_name(night.date)
    with competition_write(competition):
        stage = current_stage(competition)
        rounds = list(stage.rounds.filter(night__date__gte=night.date).select_related("night"))
        if not any(round_.night == night for round_ in rounds):
            raise Refusal(f"No round is scheduled for {day}.")
        if min(round_.number for round_ in rounds) < first_unplayed_round(stage):
            raise Refusal(f"Play has begun on or after {day}. Move single rounds instead.")
        days = sorted({round_.night.date for round_ in rounds})
        following = dict(zip(days, [*days[1:], days[-1] + timedelta(weeks=1)], strict=True))
        for round_ in rounds:
            _move_round(round_, night_on(competition, following[round_.night.date]))
        log(competition, by, f"Called off {day}; later rounds moved back one night.")
        discard_empty_nights(competition)


def _move_round(round_: Round, night: Night) -> None:
    """Matches that were postponed keep their own dates."""
    _move(round_.matches.filter(night=round_.night), night)
    round_.night = night
    round_.save(update_fields=["night"])


def _move(matches: QuerySet[Match], night: Night) -> None:
    ids = list(matches.values_list("pk", flat=True))
    Match.objects.filter(pk__in=ids).update(night=night)
    if MatchGame.objects.filter(match__in=ids).update(date=night.date):
        mark_results_changed(night.competition.club_id)
        for match in Match.objects.filter(pk__in=ids, status=Match.Status.READY):
            reseat(match)
