"""Seating a substitute for a night, and taking that back."""

from leagues.matches.services import lineups
from tests.cast import DESK
from tests.leagues.seasons.actions.attendance import tonight
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.actions.results import TWO_SEATS


def _regulars(season):
    """Those with nobody in their seat, who are in nobody else's."""
    model = season.model
    busy = {name for (_, absent), sitter in model.substitutes.items() for name in (absent, sitter)}
    return [
        name for entry in model.field.active for name in model.rosters[entry] if name not in busy
    ]


def _played_on(season, day, name):
    on_the_night = ((pk, row) for pk, row in season.rows.items() if row.day == day)
    return [pk for pk, row in on_the_night if any(name in game.seats for game in row.games)]


def _send(season, day, absent, name, *, whole_night=False):
    season.do(
        lambda: lineups.send_substitute(
            season.night(day), season.player(absent), name, whole_night=whole_night, by=DESK
        ),
        may_refuse=TWO_SEATS,
    )
    season.model.substitutes[day, absent] = name


def _take_back(season, day, absent):
    name = season.model.substitutes[day, absent]
    season.do(
        lambda: lineups.take_back_substitute(
            season.night(day), season.player(absent), season.player(name), by=DESK
        ),
        may_refuse=TWO_SEATS,
    )
    del season.model.substitutes[day, absent]


@action(weight=2)
def seat_a_guest(season):
    day, absent, whole_night = tonight(season), season.pick(_regulars(season)), season.sometimes(3)
    if whole_night:
        season.step.reseated.update(_played_on(season, day, absent))
    _send(season, day, absent, season.new_name(), whole_night=whole_night)


@action()
def seat_someone_who_is_not_playing(season):
    """With a bye, or sitting out, or finished for now."""
    model, day = season.model, tonight(season)
    next_up = season.pick([pk for pk in season.due() if season.rows[pk].day == day][:1])
    same_round = (
        pk for pk in season.to_play() if season.rows[pk].round == season.rows[next_up].round
    )
    seated = {
        name for pk in same_round for e in season.rows[pk].entries for name in model.rosters[e]
    }
    absent = season.pick(name for name in _regulars(season) if name in seated)
    _send(
        season, day, absent, season.pick(name for name in _regulars(season) if name not in seated)
    )


@action(follows=seat_a_guest)
def the_absent_player_is_back(season):
    model = season.model
    day, absent = season.pick(key for key in model.substitutes if key[0] == model.today)
    substitution = season.night(day).substitutions.get(absent__name=absent)
    season.do(lambda: lineups.cancel_substitute(substitution, by=DESK), may_refuse=TWO_SEATS)
    del model.substitutes[day, absent]
    model.absences.discard((day, absent))


@action(follows=seat_a_guest)
def take_back_a_substitute(season):
    day, absent = season.pick(season.model.substitutes)
    season.step.reseated.update(_played_on(season, day, season.model.substitutes[day, absent]))
    _take_back(season, day, absent)


@action()
def seat_a_guest_and_take_it_back(season):
    day, absent, before = tonight(season), season.pick(_regulars(season)), season.rows
    name = season.new_name()
    _send(season, day, absent, name, whole_night=True)
    _take_back(season, day, absent)
    season.step.changes_nothing = True
    assert season.rows == before
    assert not season.league.club.players.filter(name=name).exists()
