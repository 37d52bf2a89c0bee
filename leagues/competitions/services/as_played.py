"""Refits a schedule to results that came in another order, as a mid-season import's do."""

from collections import defaultdict

from django.db.models import F, Max, Q, QuerySet

from leagues.competitions.services.schedule import plan_of, pools_of, redraw_rounds_to_come
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, mark_results_changed
from leagues.matches.services.rounds import add_matches
from leagues.matches.services.set_aside import games_set_aside
from leagues.models import Match, MatchSide, Round, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def can_refit(stage: Stage) -> bool:
    """Whether matches were played early in place of others, and nothing stands in the way."""
    if stage.status != Stage.Status.RUNNING or plan_of(stage) is None:
        return False
    early = _played(stage).filter(night__date__lt=F("round__night__date"))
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
    """Put each result in the round of its night, and draw what is still owed after them."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        plan = plan_of(stage)
        if plan is None or not can_refit(stage):
            raise Refusal("The schedule has changed, and cannot be fitted to the results now.")
        played = list(
            _played(stage)
            .select_related("night")
            .prefetch_related("sides__entries")
            .order_by("night__date", "number")
        )
        unplayed = stage.matches.exclude(round=None).exclude(pk__in=_played(stage))
        with games_set_aside(stage, unplayed):
            unplayed.delete()
            rounds = list(stage.rounds.select_related("night"))
            seated = _place(played, rounds)
            Match.objects.bulk_update(played, ["round", "table"], batch_size=500)
            _close_played_rounds(stage, rounds, seated)
            mark_results_changed(stage.competition.club_id)
            log(stage.competition, by, "Fitted the schedule to the results.")
            redraw_rounds_to_come(stage, plan, by=by)


def _played(stage: Stage) -> QuerySet[Match]:
    scored = Q(games__detached=False, games__game__last__isnull=False)
    decided = scored | Q(sides__state=MatchSide.State.FORFEIT)
    return stage.matches.filter(pk__in=stage.matches.filter(decided).exclude(round=None))


def _place(played: list[Match], rounds: list[Round]) -> dict[Round, set[int]]:
    """Give each match the first round of its week that has room. Returns who is in each."""
    seated: dict[Round, set[int]] = defaultdict(set)
    days = sorted({round_.night.date for round_ in rounds})
    for match in played:
        entries = {entry.pk for side in match.sides.all() for entry in side.entries.all()}
        week = max((day for day in days if day <= match.night.date), default=days[0])
        free = (r for r in rounds if r.night.date >= week and not entries & seated.get(r, set()))
        round_ = next(free, None)
        if round_ is None:
            since = day_name(week)
            raise Refusal(f"No round from {since} on has room for {match}. Check its date.")
        seated[round_] |= entries
        if match.round_id != round_.pk:
            match.round, match.table = round_, None
    return seated


def _close_played_rounds(stage: Stage, rounds: list[Round], seated: dict[Round, set[int]]) -> None:
    """Drop the weeks that were skipped, and leave the rounds after the last result empty."""
    last, pools = max(round_.number for round_ in seated), pools_of(stage)
    kept = [round_ for round_ in rounds if round_ in seated or round_.number > last]
    stage.rounds.exclude(pk__in=[round_.pk for round_ in kept]).delete()
    for number, round_ in enumerate(kept, start=1):
        round_.number = number
        round_.status = Round.Status.CLOSED if round_ in seated else Round.Status.SCHEDULED
        round_.save(update_fields=["number", "status"])
    byes = [
        (Match(round=round_, night=round_.night), (tuple(idle), ()))
        for round_, entries in seated.items()
        for pool in pools
        if len(idle := set(pool) - entries) == 1 < len(pool)
    ]
    add_matches(stage, byes)
