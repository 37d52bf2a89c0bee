"""Fitting a schedule to results that came in another order, as an import's do."""

from collections import defaultdict
from datetime import date

from django.db.models import F, Max, Q, QuerySet

from leagues.competitions.changes import reporting_changes
from leagues.competitions.queries import pools_of
from leagues.competitions.services.schedule import plan_of, reschedule
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, mark_results_changed, save_fields
from leagues.matches.services.rounds import add_matches, games_set_aside
from leagues.matches.settled import started_matches
from leagues.models import Match, MatchSide, Round, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def can_refit(stage: Stage) -> bool:
    """Whether results came in another order, and a refit is safe."""
    if stage.status != Stage.Status.RUNNING or plan_of(stage) is None:
        return False
    early = _decided(stage).filter(night__date__lt=F("round__night__date"))
    latest = early.aggregate(day=Max("night__date"))["day"]
    return (
        latest is not None
        and stage.matches.filter(status=Match.Status.READY, night__date__lte=latest).exists()
        and not stage.matches.filter(status=Match.Status.PLAYING).exists()
        and not stage.rounds.filter(status=Round.Status.OPEN).exists()
        # Walkovers and missed rounds belong to the rounds as they are numbered now.
        and not stage.places.exclude(withdrawn_from=None, first_round=1).exists()
    )


def refit_schedule(stage: Stage, *, by: Actor) -> None:
    """Put each result in the round of its night, and have the scheduler place the rest."""
    with competition_write(stage.competition, reload=stage), reporting_changes(stage, by):
        if not can_refit(stage):
            raise Refusal("The schedule has changed, and cannot be fitted to the results now.")
        decided = _decided(stage)
        happened = Q(pk__in=started_matches(stage)) | Q(night__date__lt=F("round__night__date"))
        latest: date = decided.filter(happened).aggregate(day=Max("night__date"))["day"]
        # A forfeit given for a later night stays in its round.
        in_order = decided.filter(night__date__lte=latest).order_by("night__date", "number")
        played = list(in_order.select_related("night").prefetch_related("sides__entries"))
        unplayed = stage.matches.exclude(round=None).exclude(pk__in=decided)
        # The scheduler finds a round for each postponed match, and keeps its date.
        postponed = unplayed.filter(status=Match.Status.READY).exclude(night=F("round__night"))
        stage.matches.filter(pk__in=list(postponed.values_list("pk", flat=True))).update(round=None)
        with games_set_aside(stage, unplayed):
            unplayed.delete()
            rounds = list(stage.rounds.select_related("night"))
            ahead = decided.exclude(pk__in=[match.pk for match in played])
            seated = _assign_rounds(played, rounds, set(ahead.values_list("round", flat=True)))
            Match.objects.bulk_update(played, ["round", "table"], batch_size=500)
            _close_played_rounds(stage, rounds, seated)
            mark_results_changed(stage.competition.club_id)
            log(stage.competition, by, "Fitted the schedule to the results.")
            reschedule(stage, by=by)


def _decided(stage: Stage) -> QuerySet[Match]:
    scored = Q(games__detached=False, games__game__last__isnull=False)
    decided = scored | Q(sides__state=MatchSide.State.FORFEIT)
    return stage.matches.filter(pk__in=stage.matches.filter(decided).exclude(round=None))


def _assign_rounds(
    played: list[Match], rounds: list[Round], with_forfeits_ahead: set[int]
) -> dict[Round, set[int]]:
    """Give each match the first round of its week that has room. Returns who is in each."""
    seated: dict[Round, set[int]] = defaultdict(set)
    days = sorted({round_.night.date for round_ in rounds})
    usable = [round_ for round_ in rounds if round_.pk not in with_forfeits_ahead]
    for match in played:
        entries = {entry.pk for side in match.sides.all() for entry in side.entries.all()}
        week = max((day for day in days if day <= match.night.date), default=days[0])
        free = (r for r in usable if r.night.date >= week and not entries & seated.get(r, set()))
        if not (round_ := next(free, None)):
            since = day_name(week)
            raise Refusal(f"No round from {since} on has room for {match}. Check its date.")
        seated[round_] |= entries
        if match.round_id != round_.pk:
            match.round, match.table = round_, None
    return seated


def _close_played_rounds(stage: Stage, rounds: list[Round], seated: dict[Round, set[int]]) -> None:
    """Drop the weeks that were skipped, and reopen the rounds after the last result."""
    last, pools = max(round_.number for round_ in seated), pools_of(stage)
    in_use = set(stage.matches.values_list("round", flat=True))
    kept = [round_ for round_ in rounds if round_.pk in in_use or round_.number > last]
    stage.rounds.exclude(pk__in=[round_.pk for round_ in kept]).delete()
    for number, round_ in enumerate(kept, start=1):
        status = Round.Status.CLOSED if round_ in seated else Round.Status.SCHEDULED
        save_fields(round_, number=number, status=status)
    byes = [
        (Match(round=round_, night=round_.night), (tuple(idle), ()))
        for round_, entries in seated.items()
        for pool in pools
        if len(idle := set(pool) - entries) == 1 < len(pool)
    ]
    add_matches(stage, byes)
