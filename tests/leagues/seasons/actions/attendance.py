"""Who is in the hall tonight."""

from leagues.competitions.services import attendance
from tests.cast import DESK
from tests.leagues.seasons.actions.entries import OVER, has_room, newcomers
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need


def tonight(season):
    """Its date, if the hall is open."""
    model = season.model
    need(model.today in season.shown.night_states and model.may_use(model.today))
    return model.today


@action()
def check_in(season):
    day, entry = tonight(season), season.pick(season.model.field.active)
    season.do(lambda: attendance.check_in(season.league, day, [entry]))
    season.model.tick([entry])


@action()
def check_everyone_in(season):
    model, day = season.model, tonight(season)
    expected = model.field.active
    if model.kind == "schedule" and (rows := [r for r in season.rows.values() if r.day == day]):
        games = (row for row in rows if {"bye", "forfeit", "withdrawn"}.isdisjoint(row.states))
        expected = {entry for row in games for entry in row.entries}.intersection(expected)
    season.do(lambda: attendance.check_in_everyone(season.stage, day))
    model.tick([entry for entry in expected if (day, entry) not in model.marks])


@action()
def check_out(season):
    day, entry = tonight(season), season.pick(season.model.field.active)
    season.do(lambda: attendance.check_out(season.entry(entry), day, by=DESK))
    season.model.tick([entry], here=False)


@action("swiss", "partners", "open")
def walk_in(season):
    need(has_room(season))
    day, roster = tonight(season), newcomers(season)
    season.do(lambda: attendance.walk_in(season.league, day, [roster], by=DESK), may_refuse=OVER)
    entry = season.league.entries.last().pk
    season.enter(entry, roster)
    season.model.tick([entry])
