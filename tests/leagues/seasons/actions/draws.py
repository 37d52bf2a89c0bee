"""Rounds that are drawn on the night."""

from leagues.competitions.services.attendance import check_in_everyone
from leagues.formats.draw import Spare
from leagues.formats.progressive import Keep
from leagues.nights.services import draws
from leagues.nights.services.options import options_of, set_options
from tests.cast import DESK
from tests.leagues.seasons.actions.listing import DRAWN, action
from tests.leagues.seasons.season import need

NOT_READY = "depends on who won|Too few are here|at least one table"


def _untouched(season):
    """The matches after the last round that is closed, or has a line or a forfeit."""
    model, rows = season.model, season.rows
    touched = (
        row.round
        for pk, row in rows.items()
        if row.round_status == "closed" or pk in model.started or pk in model.forfeits
    )
    last = max(touched, default=0)
    return [pk for pk, row in rows.items() if row.round > last]


def _draw(season, *, redraw=False):
    model = season.model
    season.go_to_a_free_night()
    day, before = model.today, season.rows
    if model.kind == "swiss" or len(model.here_tonight()) < len(model.field.active) - 2:
        season.do(lambda: check_in_everyone(season.stage, day))
        model.tick([entry for entry in model.field.active if (day, entry) not in model.marks])
    here, replaced = model.here_tonight(), _untouched(season) if redraw else []

    def publish():
        stage = season.stage
        proposal = draws.propose(stage, day, redraw=redraw)
        draws.publish(stage, proposal, whole_night=season.sometimes(4), by=DESK)

    season.do(publish, names=replaced, may_refuse=NOT_READY)
    model.tick(here)
    model.field.interrupted |= set(model.field.active) - set(here)
    new = [row for pk, row in season.rows.items() if pk not in before]
    assert before.keys() - season.rows.keys() == set(replaced)
    assert {row.day for row in new} == {day}
    for number in {row.round for row in new}:
        assert sorted(e for row in new if row.round == number for e in row.entries) == sorted(here)


@action(*DRAWN)
def draw_a_round(season):
    _draw(season)


@action(*DRAWN, follows=draw_a_round)
def shuffle_and_redraw(season):
    need(_untouched(season))
    season.do(lambda: draws.shuffle(season.stage))
    _draw(season, redraw=True)


@action(*DRAWN, follows=draw_a_round)
def take_back_the_draw(season):
    before = season.rows
    need(untouched := _untouched(season))
    season.do(lambda: draws.take_back(season.stage, by=DESK), names=untouched)
    assert before.keys() - season.rows.keys() == set(untouched)


@action("partners")
def change_how_the_night_runs(season):
    stage = season.stage
    choices = {"rounds": [2, 3], "spare": list(Spare), "keep_pairs": list(Keep)}
    offered = {name: own for name, own in choices.items() if name in stage.handler.night_options}
    options = options_of(stage).model_copy(update={k: season.pick(v) for k, v in offered.items()})
    season.do(lambda: set_options(stage, options, hands=stage.rule_set.hands, by=DESK))
