"""At the end, all who played throughout have had the same number of matches."""

from collections import Counter, defaultdict

from leagues.matches.services.results import forfeit
from leagues.matches.services.rounds import close_round
from leagues.standings.queries import standings_for
from tests.cast import DESK
from tests.leagues.seasons.checks.bracket import check_who_is_still_in


def check_the_end(season):
    """Open play promises no number of matches, and a bracket only that it ends."""
    model = season.model
    if model.kind == "bracket" and model.seeded:
        _forfeit_the_rest(season)
        assert season.stage.status == "finished"
        check_who_is_still_in(season)
    elif model.kind == "schedule":
        _check_round_robin(season)
    elif model.kind in {"swiss", "partners"}:
        _check_drawn_rounds(season)


def _forfeit_the_rest(season):
    while matches := season.to_play():
        season.do(lambda: [forfeit(season.match(pk), [0], by=DESK) for pk in matches])
        for pk in matches:
            season.model.forget_result(pk)
            season.model.forfeits[pk] = [0]


def _check_round_robin(season):
    model, field = season.model, season.model.field
    if model.regrouped or field.voided:
        return  # Matches in another division still count, and those against the voided do not.
    _forfeit_the_rest(season)
    for round_ in season.stage.rounds.exclude(status="closed"):
        close_round(round_, by=DESK)
    drawn = (entry for entry in field.places if field.places[entry] not in model.left_out)
    sizes = Counter(model.divisions[entry] for entry in drawn if entry not in field.replaced)
    for row in standings_for(season.stage).rows:
        if row.entry not in field.interrupted:
            assert row.tally.played == (sizes[row.division] - 1) * model.cycles, row


def _check_drawn_rounds(season):
    """Each had a seat or a bye in every round. On a night with one field, sit-outs were shared."""
    model, rows = season.model, season.rows.values()
    drawn = Counter(entry for row in rows for entry in row.entries)
    throughout = model.founders & set(model.field.active) - model.field.interrupted
    assert {drawn[entry] for entry in throughout} <= {len({row.round for row in rows})}
    for day in sorted({row.day for row in rows} - model.left_early):
        fields, out = defaultdict(set), Counter()
        for row in (row for row in rows if row.day == day):
            fields[row.round].update(row.entries)
            out.update(row.entries * row.is_bye)
        field, *others = fields.values()
        if model.kind == "partners" and not model.has_pins and all(o == field for o in others):
            assert max(out[entry] for entry in field) - min(out[entry] for entry in field) <= 1
