"""At the end, all who played throughout have had the same number of matches."""

from collections import Counter, defaultdict
from functools import partial

from leagues.competitions.services.attendance import check_in
from leagues.matches.services.results import forfeit, postpone_match
from leagues.matches.services.rounds import close_round
from leagues.standings.queries import standings_for
from tests.cast import DESK
from tests.leagues.seasons.actions import tables
from tests.leagues.seasons.checks.bracket import check_the_consolation, check_who_is_still_in


def check_the_end(season):
    """Open play promises no number of matches, and a bracket only that it ends."""
    model = season.model
    if model.kind == "bracket" and model.seeded:
        _call_the_rest(season)
        assert set(season.league.stages.values_list("status", flat=True)) == {"finished"}
        check_who_is_still_in(season)
        check_the_consolation(season)
    elif model.kind == "schedule":
        _check_round_robin(season)
    elif model.kind in {"swiss", "partners"}:
        _check_drawn_rounds(season)


def _call_the_rest(season):
    """Only a match that the queue has called gets a result."""
    if season.model.paused:
        tables.resume_the_tables(season)
    while season.to_play():
        if not season.at_tables():
            _do_as_the_desk_asks(season)
        assert season.at_tables(), "Nothing is called, and matches are left."
        _forfeit(season, season.at_tables())


def _do_as_the_desk_asks(season):
    model, pk = season.model, season.to_play()[0]
    season.go_to(season.rows[pk].day)
    if season.rows[pk].is_postponed and season.rows[pk].day < model.today:
        season.go_to_a_free_night()
        season.do(lambda: postpone_match(season.match(pk), model.today, by=DESK))
    tables.play_on_tonight(season)
    season.do(partial(check_in, season.league, season.rows[pk].day, season.rows[pk].entries))


def _forfeit_the_rest(season):
    while matches := season.to_play():
        _forfeit(season, matches)


def _forfeit(season, matches):
    season.do(lambda: [forfeit(season.match(pk), [0], by=DESK) for pk in matches])
    for pk in matches:
        season.model.forget_result(pk)
        season.model.forfeits[pk] = [0]


def _check_round_robin(season):
    model, field = season.model, season.model.field
    if model.regrouped or field.voided:
        return  # Matches in another division still count, and those against the voided do not.
    if model.deals_pools and not season.rows:
        return  # The day never started.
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
