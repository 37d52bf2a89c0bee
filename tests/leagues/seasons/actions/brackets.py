"""Pools, playoffs, and setting up and directing a knockout."""

from contextlib import suppress
from functools import partial

import pytest

from leagues.competitions.services.attendance import check_in
from leagues.knockouts import queries, services
from leagues.knockouts.qualifying import TieUndecided
from tests.cast import DESK
from tests.leagues.seasons.actions.consolation import choose_consolation, kinds_open_to
from tests.leagues.seasons.actions.entries import has_room
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import Refused, need
from tests.leagues.seasons.shown import shown_by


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
    _add_a_consolation(season)


def _add_a_consolation(season):
    if season.model.wants_consolation and (kinds := kinds_open_to(season)):
        with suppress(Refused):
            choose_consolation(season, season.pick(kinds))


def _choose_settings(season, stage, **more):
    choices = {"third_place": season.sometimes(2), "final_games": season.pick([None, None, 3])}
    settings = queries.settings_of(stage).model_copy(update=choices | more)
    season.do(
        lambda: services.set_knockout(stage, settings, by=DESK), may_refuse="too few for both"
    )


@action("schedule", "swiss")
def add_playoffs_and_remove_them(season):
    need(not queries.knockout_of(season.league))
    stage = season.do(lambda: services.add_playoffs(season.league, by=DESK))
    season.do(lambda: services.remove_playoffs(stage, by=DESK))
    season.step.changes_nothing = True


@action("schedule", "swiss", weight=20)
def start_the_playoffs(season):
    """Late in the run, and in few leagues, so that others are played to the end."""
    model = season.model
    need(season.progress > model.playoffs_from and len(model.games) > 1)
    need(not any(pk in model.started for pk in season.to_play()))
    season.go_to_a_free_night()
    table = shown_by(season.league).table
    if not queries.knockout_of(season.league):
        model.lengths[2] = model.lengths[1]
    stage = season.do(lambda: services.add_playoffs(season.league, by=DESK))
    _choose_settings(season, stage, qualifiers=min(4, len(model.field.active)))
    season.do(lambda: services.seed_from_standings(stage, by=DESK))
    chosen = _decide_ties(season, stage)
    seeded = [entry.pk for entry in queries.field_of(stage)]
    assert all((entry in seeded) == is_through for entry, is_through in chosen.items())
    season.do(lambda: services.start_bracket(stage, previewed=seeded, by=DESK))
    for entry in set(model.field.active) - set(seeded):
        rivals = (each for each in seeded if table[each].division == table[entry].division)
        for rival in rivals:
            is_level = table[rival].rank == table[entry].rank
            assert table[rival].rank < table[entry].rank or (is_level and entry in chosen)
    model.kind, model.stage, model.seeded = "bracket", 2, seeded
    model.field.places = {entry: entry for entry in seeded}
    _add_a_consolation(season)


def _decide_ties(season, stage):
    """For each entry that was level for the last place, whether the director put it through."""
    qualifiers, chosen = queries.qualifiers_of(stage), {}
    for tie in qualifiers.undecided:
        with pytest.raises(TieUndecided):
            services.start_bracket(stage, by=DESK)
        through = season.chance.sample(tie.level, tie.places)
        numbers = [[qualifiers.table.numbers[e] for e in own] for own in (tie.level, through)]
        season.do(partial(services.decide_cut, stage, *numbers, by=DESK))
        chosen |= {entry: entry in through for entry in tie.level}
    return chosen


@action("bracket", weight=2)
def reseed(season):
    """Seed whoever has entered since, or swap two seeds, or one with the consolation's."""
    model = season.model
    need(model.seeded)
    seeds, flight = list(model.seeded), list(model.flight)
    # Only those who are still in the stage before can be seeded.
    could = [entry for entry in model.field.active if entry in model.fields[1].places]
    if late := [entry for entry in model.field.active if entry not in seeds + flight]:
        seeds += late
    elif flight and {flight[0], seeds[-1]} <= set(could) and season.sometimes(2):
        flight[0], seeds[-1] = seeds[-1], flight[0]
    else:
        seeds[-2:] = seeds[:-3:-1]
    entries = list(map(season.entry, seeds))
    season.do(lambda: services.set_seeds(season.stage, entries, by=DESK))
    model.seeded, model.flight = seeds, flight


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
