"""Every result, the standings and each night's table equal the model's."""

from collections import defaultdict
from itertools import pairwise

import pytest

from tests.leagues.seasons.model_table import COLUMNS, add_up, credits_of, score


def check_results(season):
    model = season.model
    assert season.rows.keys() >= model.started | model.forfeits.keys()
    for pk, row in season.rows.items():
        assert [game.totals for game in row.games if game.finished] == model.games.get(pk, []), row
        absent = [at for at, state in enumerate(row.states) if state == "forfeit"]
        assert absent == model.forfeits.get(pk, []), row
        if set(row.states) <= {"present", "forfeit"}:
            winners = model.outcome(pk, row)[1]
            assert [at for at, side in enumerate(row.sides) if side.won] == winners, row
            assert row.finished == bool(winners or absent), row


def _assert_same(shown, credits, what):
    expected = add_up(credits)
    for entry in sorted({*shown, *expected}):
        tally = [getattr(shown[entry].tally, name) if entry in shown else 0 for name in COLUMNS]
        wanted = [expected[entry][name] for name in COLUMNS]
        assert tally == pytest.approx(wanted, abs=1e-4), f"{COLUMNS} of entry {entry}, for {what}"


def check_table(season):
    model, table = season.model, season.shown.table
    credits, field = credits_of(model, season.rows), model.fields[1]
    assert table.keys() == field.places.keys()
    _assert_same(table, credits, "the season")
    for day, night in season.shown.nights.items():
        if night:
            _assert_same(night, [credit for credit in credits if credit.day == day], day)

    placed = defaultdict(list)
    for entry, row in table.items():
        given = sum(points for own, points in model.adjustments.values() if own == entry)
        earned = score(model, [credit for credit in credits if credit.entry == entry])
        assert row.score == pytest.approx(earned + given, abs=1e-4), entry
        assert (row.division, row.withdrawn) == (model.divisions[entry], entry in field.gone)
        if row.qualified:
            placed[row.division].append(row)
    for rows in placed.values():
        assert rows[0].rank == 1
        for above, below in pairwise(rows):
            assert above.score >= below.score
            assert above.rank < below.rank or above.score == below.score
