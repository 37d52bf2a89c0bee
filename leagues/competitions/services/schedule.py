"""A round robin's schedule: drawing it on dates, and keeping it true as the field changes."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import combinations
from math import ceil

from django.db.models import F, QuerySet
from pydantic import BaseModel, ConfigDict

from leagues.competitions.services.pinning import honour_pins
from leagues.core.log import log
from leagues.core.tonight import day_name
from leagues.core.writes import competition_write
from leagues.formats.catching_up import remaining_rounds
from leagues.formats.draw import Draw
from leagues.formats.round_robin import pooled_round_robin, weekly_dates
from leagues.limits import MATCHES_IN_A_SCHEDULE
from leagues.matches.services.rounds import (
    discard_empty_nights,
    first_unplayed_round,
    replace_rounds,
)
from leagues.models import MatchSide, Stage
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


def preview_schedule(stage: Stage, plan: Plan) -> list[tuple[Draw, date]]:
    """The rounds that `make_schedule` would add after those that have begun."""
    draws = _rounds_to_come(stage, plan.cycles)
    return list(zip(draws, plan.dates(len(draws)), strict=True))


def make_schedule(stage: Stage, plan: Plan, *, by: Actor) -> None:
    """Schedule every meeting still owed, replacing the rounds that have not begun."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        if not stage.handler.has_schedule or stage.status == Stage.Status.FINISHED:
            raise Refusal(f"{stage} is not a round robin under way, so it has no schedule to draw.")
        draws = preview_schedule(stage, plan)
        if not draws:
            raise Refusal("Everyone has already met that many times. Choose more meetings.")
        replace_rounds(stage, first_unplayed_round(stage), draws)
        honour_pins(stage)
        discard_empty_nights(stage.competition)
        stage.options["schedule"] = plan.model_dump(mode="json")
        stage.save(update_fields=["options"])
        first, last = day_name(draws[0][1]), day_name(draws[-1][1])
        log(stage.competition, by, f"Scheduled {len(draws)} rounds, {first} to {last}.")


def follow_field(stage: Stage, *, by: Actor) -> None:
    """Draw the rounds to come again, on the same dates, if they no longer suit the field.

    A withdrawal alone leaves the schedule as everyone has it printed.
    """
    plan = plan_of(stage)
    if plan is not None and not _suits_the_field(stage):
        redraw_rounds_to_come(stage, plan, by=by)


def redraw_rounds_to_come(stage: Stage, plan: Plan, *, by: Actor) -> None:
    """Keep their dates, adding more if need be. Call it inside `competition_write`."""
    playable = any(len(pool) > 1 for pool in pools_of(stage))
    draws = _rounds_to_come(stage, plan.cycles) if playable else ()
    number = first_unplayed_round(stage)
    used = stage.rounds.values_list("night__date", flat=True)
    dates = list(used.filter(number__gte=number))
    dates += _further_dates(plan, list(used), len(draws) - len(dates))
    if replace_rounds(stage, number, list(zip(draws, dates, strict=False))):
        honour_pins(stage)
    discard_empty_nights(stage.competition)
    log(stage.competition, by, f"Drew the {len(draws)} rounds to come.")


def _further_dates(plan: Plan, so_far: list[date], rounds: int) -> list[date]:
    if so_far:
        wait = timedelta(weeks=1 if plan.rounds_a_night else 0)
        plan = plan.model_copy(update={"first_night": max(so_far) + wait})
    return plan.dates(max(rounds, 0))


def pools_of(stage: Stage) -> list[list[int]]:
    pools = defaultdict(list)
    places = stage.places.filter(withdrawn_from=None)
    for place in places.order_by("pool", F("seed").asc(nulls_last=True), "id"):
        pools[place.pool].append(place.entry_id)
    return list(pools.values())


def _meetings(stage: Stage, sides: QuerySet[MatchSide]) -> list[tuple[int, int]]:
    """Who met whom in these sides' matches. A replacement inherits the meetings of its place."""
    heirs = dict(stage.places.exclude(replaced_by=None).values_list("entry", "replaced_by"))
    matches = defaultdict(list)
    for match, entry in sides.exclude(entries=None).values_list("match", "entries"):
        while entry in heirs:
            entry = heirs[entry]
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
    # Someone alone in a division waits for company.
    whole = pooled_round_robin([pool for pool in pools if len(pool) > 1], cycles)
    begun = first_unplayed_round(stage) - 1
    met = _meetings(stage, _sides(stage).exclude(match__round__number__gt=begun))
    expected = [(one, other) for draw in whole[:begun] for (one,), (other,) in draw.tables]
    return (
        whole[begun:] if sorted(met) == sorted(expected) else remaining_rounds(pools, met, cycles)
    )


def _suits_the_field(stage: Stage) -> bool:
    """Whether exactly those who share a division meet, and nobody scheduled has been removed."""
    pool_of = dict(stage.places.values_list("entry", "pool"))
    meetings = {frozenset(pair) for pair in _meetings(stage, _sides(stage))}
    to_come = _sides(stage).filter(match__round__number__gte=first_unplayed_round(stage))
    if set(to_come.exclude(entries=None).values_list("entries", flat=True)) - set(pool_of):
        return False
    return all(pool_of[one] == pool_of[other] for one, other in _meetings(stage, to_come)) and all(
        frozenset(pair) in meetings for pool in pools_of(stage) for pair in combinations(pool, 2)
    )


def _sides(stage: Stage) -> QuerySet[MatchSide]:
    return MatchSide.objects.filter(match__stage=stage)
