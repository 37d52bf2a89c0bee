from itertools import combinations

import pytest

from leagues.knockouts.drawing.sheets import LINES_A_SHEET, lines_used, sheets_of
from tests.leagues.formats.knockout_play import Knockout


@pytest.mark.parametrize("shape", [{"third_place": True}, {"double": True}])
def test_every_match_is_on_one_sheet_and_clear_of_the_others(shape):
    for entrants in [*range(2, 71), 300]:
        bracket = Knockout(entrants, **shape).bracket()

        sheets = sheets_of(bracket)

        numbers = [each.box.number for sheet in sheets for each in sheet]
        assert sorted(numbers) == list(bracket.plan.numbered)
        assert len(sheets) == 1 or entrants > 16 or "double" in shape
        for sheet in sheets:
            assert 0 < lines_used(sheet) <= LINES_A_SHEET
            for one, other in combinations(sheet, 2):
                assert bool(one.step) != bool(other.step) or abs(one.line - other.line) >= 1
