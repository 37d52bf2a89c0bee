"""Pools, playoffs, and setting up and directing a knockout."""

from leagues.competitions.services.attendance import check_in
from leagues.knockouts import queries, services
from tests.cast import DESK
from tests.leagues.seasons.actions.entries import has_room
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need


def _everyone_comes(season):
    season.go_to_a_free_night()
    here = season.model.field.active
    season.do(lambda: check_in(season.league, season.model.today, here))
    season.model.tick(here)
    return here


def deal_pools(season):
    model, here = season.model, _everyone_comes(season)
    season.do(lambda: services.start_pools(season.stage, here, 2, day=model.today, by=DESK))
    model.divisions.update(season.stage.places.values_list("entry", "pool"))


def start_the_bracket(season):
    here = _everyone_comes(season)
    _choose_settings(season, season.stage)
    season.do(lambda: services.start_bracket(season.stage, by=DESK))
    season.model.seeded = here


def _choose_settings(season, stage, **more):
    choices = {"third_place": season.sometimes(2), "final_games": season.pick([None, None, 3])}
    settings = queries.settings_of(stage).model_copy(update=choices | more)
    season.do(lambda: services.set_knockout(stage, settings, by=DESK))


@action("schedule", "swiss")
def add_playoffs_and_remove_them(season):
    need(not queries.knockout_of(season.league))
    stage = season.do(lambda: services.add_playoffs(season.league, by=DESK))
    season.do(lambda: services.remove_playoffs(stage, by=DESK))
    season.step.changes_nothing = True


@action("schedule", "swiss", weight=20)
def start_the_playoffs(season):
    """Late in the run, and in few leagues, so that others are played to the end."""
    model, table = season.model, season.shown.table
    need(model.has_playoffs and season.progress > 0.6 and len(model.games) > 1)
    need(not any(pk in model.started for pk in season.to_play()))
    season.go_to_a_free_night()
    if not queries.knockout_of(season.league):
        model.lengths[2] = model.lengths[1]
    stage = season.do(lambda: services.add_playoffs(season.league, by=DESK))
    _choose_settings(season, stage, qualifiers=min(4, len(model.field.active)))
    season.do(lambda: services.seed_from_standings(stage, by=DESK))
    seeded = [entry.pk for entry in queries.field_of(stage)]
    season.do(lambda: services.start_bracket(stage, previewed=seeded, by=DESK))
    for entry in set(model.field.active) - set(seeded):
        rivals = (each for each in seeded if table[each].division == table[entry].division)
        assert all(table[each].rank <= table[entry].rank for each in rivals)
    model.kind, model.stage, model.seeded = "bracket", 2, seeded
    model.field.places = {entry: entry for entry in seeded}


@action("bracket", weight=2)
def reseed(season):
    """Seed whoever has entered since, or else swap two seeds."""
    model = season.model
    need(model.seeded)
    seeds = list(model.seeded)
    if late := [entry for entry in model.field.active if entry not in seeds]:
        seeds += late
    else:
        seeds[-2:] = seeds[:-3:-1]
    entries = list(map(season.entry, seeds))
    season.do(lambda: services.set_seeds(season.stage, entries, by=DESK))
    model.seeded = seeds


@action("bracket")
def change_the_format(season):
    _choose_settings(season, season.stage)


@action("bracket")
def draw_partners_blind(season):
    model = season.model
    need(has_room(season) and {len(own) for own in model.rosters.values()} == {2})
    roster = season.new_roster()
    uses_check_in = any(here for (day, _), here in model.ticks.items() if day == model.today)
    need(model.may_use(model.today))
    [entry] = season.do(
        lambda: services.draw_partners(season.league, roster.players, by=DESK),
        may_refuse="has finished, so",
    )
    season.enter(entry.pk, roster)
    model.rosters[entry.pk] = [player.name for player in entry.players]
    assert sorted(model.rosters[entry.pk]) == sorted(roster.players)
    model.tick([entry.pk] * uses_check_in)
