"""Saying ahead that someone can't make it, and finding a substitute."""

from leagues.absences import services
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import DRAWN, action
from tests.leagues.seasons.actions.results import TWO_SEATS

BEGUN = "Play has begun"


def _ahead(season, keys):
    return sorted(key for key in keys if not season.model.is_over(key[0]))


def _open_seat(season, day, name):
    model = season.model
    model.absences.add((day, name))
    entry = model.seats_due(day, season.rows).get(name)
    if (day, name) not in model.substitutes and model.ticks.get((day, entry)):
        del model.ticks[day, entry]


def _give_up_seats(season, day, name):
    for (night, absent), sitter in list(season.model.substitutes.items()):
        if (night, sitter) == (day, name):
            del season.model.substitutes[day, absent]
            _open_seat(season, day, absent)


@action(weight=2)
def say_they_cannot_make_it(season):
    model = season.model
    day = season.pick([day for day in sorted(season.shown.night_states) if model.may_use(day)][:2])
    names = (name for entry in model.field.active for name in model.rosters[entry])
    name = season.pick(name for name in names if (day, name) not in model.absences)
    season.do(
        lambda: services.mark_away(season.league, day, season.player(name), by=DESK),
        may_refuse=f"{BEGUN}|{TWO_SEATS}",
    )
    _open_seat(season, day, name)
    _give_up_seats(season, day, name)


@action("schedule", *DRAWN, "bracket", follows=say_they_cannot_make_it)
def a_substitute_says_yes(season):
    model, league = season.model, season.league
    unfilled = _ahead(season, model.absences - model.substitutes.keys())
    day, absent = season.pick(k for k in unfilled if k[1] in model.seats_due(k[0], season.rows))
    player = season.do(lambda: services.add_substitute(league.club, season.new_name(), by=DESK))
    season.do(
        lambda: services.take_seat(league, day, player, season.player(absent), by=DESK),
        may_refuse=f"no longer open|{TWO_SEATS}",
    )
    model.substitutes[day, absent] = player.name


@action("schedule", *DRAWN, "bracket", follows=a_substitute_says_yes)
def the_substitute_drops_out(season):
    model = season.model
    day, _ = key = season.pick(_ahead(season, model.substitutes))
    name = model.substitutes[key]
    season.do(
        lambda: services.decline(season.league, day, season.player(name), by=DESK),
        may_refuse=f"{BEGUN}|{TWO_SEATS}",
    )
    _give_up_seats(season, day, name)


@action(follows=say_they_cannot_make_it)
def they_are_coming_after_all(season):
    model = season.model
    day, name = season.pick(_ahead(season, model.absences))
    season.do(
        lambda: services.mark_coming(season.league, day, season.player(name), by=DESK),
        may_refuse=f"{BEGUN}|{TWO_SEATS}",
    )
    model.absences.remove((day, name))
    model.substitutes.pop((day, name), None)
