"""Results that come in a file."""

from leagues.files.services.undoing import undo_import
from tests.cast import DESK
from tests.leagues.files.services.scenes import load
from tests.leagues.seasons.actions.listing import action
from tests.leagues.seasons.actions.results import scored, some_totals
from tests.leagues.seasons.season import need


def _can_be_named(season, pk):
    """A row of a file names one game, by its two sides."""
    model, row = season.model, season.rows[pk]
    same_sides = [own for own, each in season.rows.items() if set(each.entries) == set(row.entries)]
    is_one_game = model.decide(pk, row, [(11, 0)])[1] and len(row.sides) == 2
    is_plain = pk not in model.started and model.field.gone.isdisjoint(row.entries)
    return is_one_game and is_plain and same_sides == [pk] and not model.substitutes


@action(weight=2)
def import_results(season):
    model = season.model
    need(matches := [pk for pk in season.due() if _can_be_named(season, pk)][:2])
    games = {pk: some_totals(season, 2) for pk in matches}
    lines = ["date,side 1,score 1,side 2,score 2"]
    for pk, totals in games.items():
        row = season.rows[pk]
        cells = [f"{' & '.join(s.names)},{n}" for s, n in zip(row.sides, totals, strict=True)]
        lines.append(",".join([str(row.day), *cells]))
    batch = season.do(lambda: load(season.league, "\n".join(lines)), names=matches)
    for pk, totals in games.items():
        scored(season, pk, [totals])
    model.imports[batch.pk] = games


@action("schedule", "swiss", "partners", "open", follows=import_results)
def undo_an_import(season):
    model = season.model
    pk = season.pick(
        pk
        for pk, games in model.imports.items()
        if all(model.games.get(match) == [totals] for match, totals in games.items())
        if all(model.field.gone.isdisjoint(season.rows[match].entries) for match in games)
    )
    games = model.imports.pop(pk)
    season.do(lambda: undo_import(season.league.imports.get(pk=pk), by=DESK), names=games)
    for match in games:
        model.forget_result(match)
