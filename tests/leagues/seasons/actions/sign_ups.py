"""Strangers sign up for one free place, and an organiser lets in whoever is left waiting."""

from leagues.competitions.services.competitions import set_sign_up
from leagues.core.entries_open import is_field_fixed
from leagues.core.rosters import Roster
from leagues.sign_ups import services
from tests.cast import DESK
from tests.leagues.seasons.actions.entries import has_room
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need


def _set(season, **settings):
    season.do(lambda: set_sign_up(season.league, closes_at=None, by=DESK, **settings))


def _waiting(season):
    return [pk for pk, own in season.model.sign_ups.items() if own == "waiting"]


def _sign_up(season):
    roster = season.new_roster()
    given = {"team_name": roster.team_name, "sees_the_club": True}
    new = season.do(lambda: services.sign_up(season.league, roster.players, **given))
    season.model.sign_ups[new.pk] = "waiting"
    return new


def _entered(season, pk):
    sign_up = season.league.sign_ups.get(pk=pk)
    names, entry = [each.name for each in sign_up.people.all()], sign_up.people.first().entry_id
    season.enter(entry, Roster(tuple(names), sign_up.team_name))
    season.model.sign_ups[pk] = entry, names


@action(weight=3)
def sign_up_for_the_last_place(season):
    """Three try. The first gets it, and may give it up to the second."""
    model = season.model
    need(has_room(season) and not _waiting(season) and not any(model.divisions.values()))
    need(not is_field_fixed(season.league))
    assert not model.started, "Strangers can change who plays after play has begun."
    _set(season, is_open=True, places=len(model.field.active) + 1)
    first, second, _ = (_sign_up(season) for _ in range(3))
    if season.sometimes(2):
        season.do(lambda: services.withdraw_sign_up(first))
        model.sign_ups[first.pk], first = "withdrawn", second
    _entered(season, first.pk)
    _set(season, is_open=False, places=None)
    season.step.asks_nobody = True


@action(follows=sign_up_for_the_last_place)
def let_in_from_the_waiting_list(season):
    need(has_room(season) and not any(season.model.divisions.values()))
    need(season.stage.status != "finished")
    pk = season.pick(_waiting(season))
    season.do(lambda: services.let_in(season.league.sign_ups.get(pk=pk), by=DESK))
    _entered(season, pk)
