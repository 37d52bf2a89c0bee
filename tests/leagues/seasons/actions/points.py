"""Points, totals and ties that an organiser gives by hand."""

from leagues.competitions.services import stages
from leagues.standings import services as ties
from leagues.standings.queries import standings_for
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import TABLES, action


@action(*TABLES)
def add_or_deduct_points(season):
    entry, points = season.pick(season.model.field.places), season.pick([-2, -1, 3])
    adjustment = season.do(
        lambda: stages.adjust_points(season.stage, season.entry(entry), points, "Late", by=DESK)
    )
    season.model.adjustments[adjustment.pk] = entry, points


@action(*TABLES, follows=add_or_deduct_points)
def take_back_points(season):
    pk = season.pick(season.model.adjustments)
    season.do(lambda: stages.remove_adjustment(season.stage.adjustments.get(pk=pk), by=DESK))
    del season.model.adjustments[pk]


@action(*TABLES)
def give_a_total_for_a_night(season):
    model = season.model
    so_far = (day for day in season.shown.night_states if day <= model.today)
    day = season.pick(day for day in so_far if day not in model.called_off)
    entry, points = season.pick(model.field.active), season.pick(range(30))
    season.do(
        lambda: stages.set_night_total(season.stage, season.entry(entry), day, points, by=DESK),
        nights=[day],
    )
    model.night_totals[day, entry] = points
    model.field.interrupted.add(entry)


@action(*TABLES, follows=give_a_total_for_a_night)
def take_back_a_total(season):
    day, entry = season.pick(season.model.night_totals)
    total = season.stage.night_totals.get(entry=entry, night__date=day)
    season.do(lambda: stages.remove_night_total(total, by=DESK), nights=[day])
    del season.model.night_totals[day, entry]


@action(*TABLES)
def decide_a_tie(season):
    tie = season.pick(ties.shared_places(standings_for(season.stage)))
    order = season.chance.sample([row.entry for row in tie], len(tie))
    season.do(lambda: ties.decide_tie(season.stage, list(map(season.entry, order)), by=DESK))
    assert [row.entry for row in standings_for(season.stage).rows if row.entry in order] == order


@action(*TABLES, follows=decide_a_tie)
def take_back_a_decision(season):
    numbers = season.pick(season.stage.tie_decisions)
    season.do(lambda: ties.undo_decision(season.stage, numbers, by=DESK))
