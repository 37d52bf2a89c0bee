"""Changing when matches are played."""

from datetime import timedelta

from leagues.competitions.services import entries
from leagues.competitions.services.schedule import make_schedule, move_round, plan_of
from leagues.matches.services import results
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.actions.results import TWO_SEATS
from tests.leagues.seasons.season import need


def _a_free_day(season):
    days = (season.model.today + timedelta(days=days) for days in (0, 1, 2, 7, 14))
    return season.pick(filter(season.model.may_use, days))


@action("schedule", "swiss", "bracket", weight=2)
def postpone(season):
    pk = season.pick([pk for pk in season.to_play() if pk not in season.model.started][:4])
    day = _a_free_day(season)
    season.do(
        lambda: results.postpone_match(season.match(pk), day, by=DESK),
        names=[pk],
        may_refuse=TWO_SEATS,
    )
    season.step.moved.add(pk)


@action("schedule")
def move_a_round(season):
    begun, day = season.model.begun_rounds(season.rows), _a_free_day(season)
    number = season.pick(sorted({row.round for row in season.rows.values()} - begun))
    own = [pk for pk, row in season.rows.items() if row.round == number]
    season.do(
        lambda: move_round(season.round(number), day, by=DESK), names=own, may_refuse=TWO_SEATS
    )
    season.step.moved.update(own)


@action("schedule", weight=2)
def draw_the_rest_again(season):
    model, first = season.model, _a_free_day(season)
    need(season.rows)
    skipped = {first + timedelta(weeks=season.pick([1, 2]))}
    more = model.cycles == 1 and len(model.field.places) < 5 and season.sometimes(2)
    changes = {"first_night": first, "skip": tuple(skipped), "cycles": model.cycles + more}
    plan = plan_of(season.stage).model_copy(update=changes)
    season.do(
        lambda: make_schedule(season.stage, plan, by=DESK),
        may_refuse="already met|cannot start before|at least two",
    )
    model.skipped, model.cycles = skipped, plan.cycles


@action("schedule")
def change_divisions(season):
    model = season.model
    need(season.rows and len(model.field.active) > 3)
    moved = season.chance.sample(model.field.active, 2)
    name = season.pick(sorted({*model.divisions.values(), "East"}))
    season.do(
        lambda: entries.set_divisions(season.stage, {season.entry(e): name for e in moved}, by=DESK)
    )
    model.divisions.update(dict.fromkeys(moved, name))
    model.regrouped = True
