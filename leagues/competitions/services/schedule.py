"""A round robin's schedule: drawing it, moving its dates, and redrawing it after changes."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import combinations
from math import ceil

from django.db.models import F, Max, Q, QuerySet
from pydantic import BaseModel, ConfigDict

from leagues.competitions.services.pinning import apply_pins
from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.names import division_sort_key
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write, mark_results_changed, save_fields
from leagues.formats.draw import Draw
from leagues.formats.round_robin import pooled_round_robin, remaining_rounds, weekly_dates
from leagues.limits import MATCHES_IN_A_SCHEDULE
from leagues.matches.services.results import move_matches
from leagues.matches.services.rounds import (
    add_matches,
    discard_empty_nights,
    first_unplayed_round,
    games_set_aside,
    night_on,
    replace_rounds,
)
from leagues.models import Match, MatchSide, Night, Round, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


class Plan(BaseModel):
    """Kept in the stage's options, under "schedule"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    first_night: date
    cycles: int = 1
    # None puts every round on the first night, as a tournament's pools do.
    rounds_a_night: int | None = 1
    skip: tuple[date, ...] = ()

    def dates(self, rounds: int) -> list[date]:
        a_night = self.rounds_a_night or max(rounds, 1)
        nights = weekly_dates(self.first_night, ceil(rounds / a_night), skip=self.skip)
        return [nights[index // a_night] for index in range(rounds)]


def plan_of(stage: Stage) -> Plan | None:
    return Plan.model_validate(stage.options["schedule"]) if "schedule" in stage.options else None


def make_schedule(stage: Stage, plan: Plan, *, by: Actor) -> None:
    """Schedule every meeting still owed, replacing the rounds that have not begun."""
    with competition_write(stage.competition, reload=stage):
        if not stage.handler.has_schedule or stage.status == Stage.Status.FINISHED:
            raise Refusal(f"{stage} is not a round robin under way, so it has no schedule to draw.")
        draws = _rounds_to_come(stage, plan.cycles)
        dates = plan.dates(len(draws))
        if not draws:
            raise Refusal("Everyone has already met that many times. Choose more meetings.")
        replace_rounds(stage, first_unplayed_round(stage), list(zip(draws, dates, strict=True)))
        apply_pins(stage)
        discard_empty_nights(stage.competition)
        save_fields(stage, options=stage.options | {"schedule": plan.model_dump(mode="json")})
        first, last = day_name(dates[0]), day_name(dates[-1])
        log(stage.competition, by, f"Scheduled {len(draws)} rounds, {first} to {last}.")


def matches_the_entries(stage: Stage) -> bool:
    """Whether exactly those who share a division meet, and nobody scheduled has been removed."""
    pool_of = dict(stage.places.values_list("entry", "pool"))
    met = {frozenset(pair) for pair in _meetings(stage, _sides(stage))}
    to_come = _sides(stage).filter(match__round__number__gte=first_unplayed_round(stage))
    if set(to_come.exclude(entries=None).values_list("entries", flat=True)) - set(pool_of):
        return False
    if any(pool_of[one] != pool_of[other] for one, other in _meetings(stage, to_come)):
        return False
    return all(frozenset(two) in met for pool in pools_of(stage) for two in combinations(pool, 2))


def redraw_rounds_to_come(stage: Stage, plan: Plan, *, by: Actor) -> None:
    """Keep their dates, adding more if need be. Call it inside `competition_write`."""
    playable = any(len(pool) > 1 for pool in pools_of(stage))
    draws = _rounds_to_come(stage, plan.cycles) if playable else ()
    number = first_unplayed_round(stage)
    used = stage.rounds.values_list("night__date", flat=True)
    dates = list(used.filter(number__gte=number))
    dates += _further_dates(plan, list(used), len(draws) - len(dates))
    if replace_rounds(stage, number, list(zip(draws, dates, strict=False))):
        apply_pins(stage)
    discard_empty_nights(stage.competition)
    log(stage.competition, by, f"Drew the {len(draws)} rounds to come.")


def pools_of(stage: Stage) -> list[list[int]]:
    pools = defaultdict(list)
    places = stage.places.filter(withdrawn_from=None)
    for place in places.order_by(F("seed").asc(nulls_last=True), "id"):
        pools[place.pool].append(place.entry_id)
    return [pools[name] for name in sorted(pools, key=division_sort_key)]


def move_round(round_: Round, day: date, *, by: Actor) -> None:
    competition = round_.stage.competition
    with competition_write(competition, reload=round_):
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


def can_refit(stage: Stage) -> bool:
    """Whether results came in another order, as an import's do, and a refit is safe."""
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
    with competition_write(stage.competition, reload=stage):
        plan = plan_of(stage)
        if plan is None or not can_refit(stage):
            raise Refusal("The schedule has changed, and cannot be fitted to the results now.")
        in_order = _played(stage).order_by("night__date", "number")
        played = list(in_order.select_related("night").prefetch_related("sides__entries"))
        unplayed = stage.matches.exclude(round=None).exclude(pk__in=_played(stage))
        with games_set_aside(stage, unplayed):
            unplayed.delete()
            rounds = list(stage.rounds.select_related("night"))
            seated = _assign_rounds(played, rounds)
            Match.objects.bulk_update(played, ["round", "table"], batch_size=500)
            _close_played_rounds(stage, rounds, seated)
            mark_results_changed(stage.competition.club_id)
            log(stage.competition, by, "Fitted the schedule to the results.")
            redraw_rounds_to_come(stage, plan, by=by)


def _further_dates(plan: Plan, so_far: list[date], rounds: int) -> list[date]:
    if so_far:
        wait = timedelta(weeks=1 if plan.rounds_a_night else 0)
        plan = plan.model_copy(update={"first_night": max(so_far) + wait})
    return plan.dates(max(rounds, 0))


def _meetings(stage: Stage, sides: QuerySet[MatchSide]) -> list[tuple[int, int]]:
    """Who met whom in these sides' matches. A replacement inherits the meetings of its place."""
    replaced_by = dict(stage.places.exclude(replaced_by=None).values_list("entry", "replaced_by"))
    matches = defaultdict(list)
    for match, entry in sides.exclude(entries=None).values_list("match", "entries"):
        while entry in replaced_by:
            entry = replaced_by[entry]
        matches[match].append(entry)
    return [(entries[0], entries[1]) for entries in matches.values() if len(entries) == 2]


def _rounds_to_come(stage: Stage, cycles: int) -> tuple[Draw, ...]:
    pools = pools_of(stage)
    matches = sum(len(pool) * (len(pool) - 1) // 2 for pool in pools) * cycles
    if matches > MATCHES_IN_A_SCHEDULE:
        raise Refusal(
            f"That makes {matches:,} matches, and a schedule holds {MATCHES_IN_A_SCHEDULE:,}. "
            "Split the field into divisions."
        )
    # A division of one has no matches.
    whole = pooled_round_robin([pool for pool in pools if len(pool) > 1], cycles)
    begun = first_unplayed_round(stage) - 1
    met = _meetings(stage, _sides(stage).exclude(match__round__number__gt=begun))
    expected = [(one, other) for draw in whole[:begun] for (one,), (other,) in draw.tables]
    as_drawn = sorted(met) == sorted(expected)
    return whole[begun:] if as_drawn else remaining_rounds(pools, met, cycles)


def _sides(stage: Stage) -> QuerySet[MatchSide]:
    return MatchSide.objects.filter(match__stage=stage)


def _move_round(round_: Round, night: Night) -> None:
    """Matches that were postponed keep their own dates."""
    move_matches(round_.matches.filter(night=round_.night), night)
    save_fields(round_, night=night)


def _played(stage: Stage) -> QuerySet[Match]:
    scored = Q(games__detached=False, games__game__last__isnull=False)
    decided = scored | Q(sides__state=MatchSide.State.FORFEIT)
    return stage.matches.filter(pk__in=stage.matches.filter(decided).exclude(round=None))


def _assign_rounds(played: list[Match], rounds: list[Round]) -> dict[Round, set[int]]:
    """Give each match the first round of its week that has room. Returns who is in each."""
    seated: dict[Round, set[int]] = defaultdict(set)
    days = sorted({round_.night.date for round_ in rounds})
    for match in played:
        entries = {entry.pk for side in match.sides.all() for entry in side.entries.all()}
        week = max((day for day in days if day <= match.night.date), default=days[0])
        free = (r for r in rounds if r.night.date >= week and not entries & seated.get(r, set()))
        if not (round_ := next(free, None)):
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
        status = Round.Status.CLOSED if round_ in seated else Round.Status.SCHEDULED
        save_fields(round_, number=number, status=status)
    byes = [
        (Match(round=round_, night=round_.night), (tuple(idle), ()))
        for round_, entries in seated.items()
        for pool in pools
        if len(idle := set(pool) - entries) == 1 < len(pool)
    ]
    add_matches(stage, byes)
