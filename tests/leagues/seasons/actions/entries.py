"""Entering, leaving, coming back and being replaced."""

from leagues.competitions.services import entries
from leagues.core.rosters import Roster
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need

MOST_PLACES = {"schedule": 8, "swiss": 8, "bracket": 9, "partners": 12, "open": 12}
FEWEST_PLAYING = {"schedule": 3, "swiss": 3, "bracket": 2, "partners": 5, "open": 4}
# A bracket that has been won takes no more changes.
OVER = "has finished, so"


def has_room(season):
    return len(set(season.model.field.places.values())) < MOST_PLACES[season.model.kind]


def newcomers(season):
    model, roster = season.model, season.new_roster()
    division = model.divisions[season.pick(model.field.active)] if model.stage == 1 else ""
    return Roster(roster.players, roster.team_name, division)


@action(weight=3)
def enter_late(season):
    need(has_room(season))
    roster = newcomers(season)
    [entry] = season.do(
        lambda: entries.add_entries(season.league, [roster], by=DESK), may_refuse=OVER
    )
    season.enter(entry.pk, roster)


@action(follows=enter_late)
def remove_an_entry(season):
    """The newest, who may have been entered by mistake."""
    model = season.model
    entry = max(model.rosters)
    need(entry in model.field.active and model.field.places[entry] == entry)
    need(len(model.field.active) > FEWEST_PLAYING[model.kind] and entry not in model.seeded)
    need(entry not in model.flight)
    fixed = model.settled(season.rows) if model.kind == "schedule" else season.rows
    need(not any(entry in season.rows[pk].entries for pk in fixed))
    season.do(
        lambda: entries.remove_entry(season.entry(entry), by=DESK),
        may_refuse="already been drawn|payments on record",
        nights=[day for day, own in model.ticks if own == entry],
    )
    model.remove(entry)


def _a_leaver(season):
    model = season.model
    need(len(model.field.active) > FEWEST_PLAYING[model.kind])
    return season.pick(_in_one_field(season, model.field.active))


def _in_one_field(season, entries):
    """The model has one field. Once a main bracket is over, only its consolation's can change."""
    model = season.model
    is_over = all(row.finished for row in season.rows.values() if row.stage == model.stage)
    return [e for e in entries if not (model.consolation and is_over and e in model.seeded)]


def _left(season, entry, before):
    model = season.model
    own = {pk for pk, row in before.items() if entry in row.entries}
    model.just_given[entry] = own - model.settled(before)
    model.left_open |= {pk for pk in own if model.night_state(before[pk].day, before) != "to_come"}
    model.field.gone.add(entry)
    model.field.interrupted.add(entry)


def _withdraw(season, entry, *, void=False):
    model, before = season.model, season.rows
    season.do(
        lambda: entries.withdraw(season.entry(entry), void_results=void, by=DESK),
        may_refuse=OVER,
    )
    _left(season, entry, before)
    if void:
        model.field.voided.add(entry)
        season.step.names_every_night()


def _bring_back(season, entry):
    model = season.model
    undone = model.just_given.get(entry, set()) & season.rows.keys()
    season.do(lambda: entries.rejoin(season.entry(entry), by=DESK), names=undone)
    if entry in model.field.voided:
        season.step.names_every_night()
    model.field.gone.remove(entry)
    model.field.voided.discard(entry)


@action(weight=3)
def withdraw(season):
    void = season.model.kind != "bracket" and season.sometimes(4)
    _withdraw(season, _a_leaver(season), void=void)


@action(follows=withdraw)
def bring_back(season):
    _bring_back(season, season.pick(sorted(season.model.field.gone - season.model.field.replaced)))


@action()
def withdraw_and_bring_back(season):
    entry, before = _a_leaver(season), season.rows
    was_interrupted = entry in season.model.field.interrupted
    _withdraw(season, entry)
    _bring_back(season, entry)
    if not was_interrupted:
        season.model.field.interrupted.remove(entry)
    season.step.changes_nothing = True
    assert _schedule(season.rows) == _schedule(before)


def _schedule(rows):
    """Not by id: a second final is made again."""
    return {(row.stage, row.number): (row.round, row.day, row.result) for row in rows.values()}


@action(weight=2)
def replace(season):
    model, before, roster = season.model, season.rows, season.new_roster()
    holders = [entry for entry in model.field.places if entry not in model.field.replaced]
    entry = season.pick(_in_one_field(season, holders))
    undone = model.just_given.get(entry, set()) if entry in model.field.gone else set()
    new = season.do(
        lambda: entries.replace_entry(season.entry(entry), roster, by=DESK),
        names=undone & before.keys(),
        may_refuse=OVER,
    )
    _left(season, entry, before)
    season.enter(new.pk, roster, replacing=entry)
    model.field.replaced.add(entry)
    model.field.interrupted.add(new.pk)
