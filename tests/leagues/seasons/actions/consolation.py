"""Choosing a consolation, and who stays for it."""

from leagues.formats.consolation import Takes
from leagues.knockouts import queries, services
from leagues.knockouts.consolation.queries import candidates
from leagues.knockouts.consolation.services import set_left_out
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.season import need


def _missed_the_cut(model):
    """Those still in the stage before, who have never had a place in the main bracket's seeds."""
    in_the_bracket = {model.field.places[entry] for entry in model.seeded}
    others = (entry for entry in model.fields[1].active if entry not in in_the_bracket)
    return [entry for entry in others if model.stage > 1]


def kinds_open_to(season):
    model = season.model
    first_losers = [Takes.FIRST_LOSERS] * (model.lives == 1 and len(model.seeded) > 3)
    return first_losers + [Takes.MISSED_CUT] * 2 * (len(_missed_the_cut(model)) > 1)


def choose_consolation(season, takes):
    model, stage = season.model, season.stage
    settings = queries.settings_of(stage).model_copy(update={"consolation": takes})
    season.do(
        lambda: services.set_knockout(stage, settings, by=DESK), may_refuse="too few for both"
    )
    for entry in model.flight:
        del model.field.places[entry]
    model.consolation = takes
    model.flight = _missed_the_cut(model) if takes is Takes.MISSED_CUT else []
    model.field.places |= {entry: entry for entry in model.flight}


@action("bracket")
def change_the_consolation(season):
    """Add it during play, remove it, or have the other kind."""
    model = season.model
    need(model.seeded and set(model.flight) <= set(model.fields[1].places))
    need(not model.field.gone & set(model.flight))
    others = [takes for takes in kinds_open_to(season) if takes != model.consolation]
    need(not model.consolation or season.progress > 0.7)
    choose_consolation(season, season.pick(others or [None] * bool(model.consolation)))


def _set_not_staying(season, entries):
    season.do(lambda: set_left_out(season.stage, list(map(season.entry, entries)), by=DESK))
    season.model.not_staying = entries


@action("bracket", weight=2, follows=change_the_consolation)
def leave_out(season):
    model = season.model
    need(model.consolation)
    could = (entry.pk for entry in candidates(season.stage))
    entry = season.pick(entry for entry in could if entry not in model.not_staying)
    _set_not_staying(season, model.not_staying | {entry})


@action("bracket", follows=leave_out)
def let_back_in(season):
    model = season.model
    need(model.consolation)
    _set_not_staying(season, model.not_staying - {season.pick(sorted(model.not_staying))})
