import pytest

from leagues.formats.elimination import Shape, plan_bracket
from leagues.formats.forecast import least_play, running_time


@pytest.mark.parametrize(
    ("shape", "matches"),
    [
        (Shape(13), 1),
        (Shape(4, third_place=True), 2),
        (Shape(2, double=True), 2),
        (Shape(13, double=True), 2),
    ],
)
def test_the_matches_that_everyone_is_sure_of(shape, matches):
    assert least_play(plan_bracket(shape), lambda match: 1) == matches


@pytest.mark.parametrize(
    ("shape", "tables", "turns"),
    [
        (Shape(8), 1, 7),
        (Shape(8), 2, 4),
        (Shape(8), 50, 3),
        (Shape(8, double=True), 4, 6),
        (Shape(13, double=True), 1, 24),
    ],
)
def test_fewer_tables_make_a_longer_day(shape, tables, turns):
    assert running_time(plan_bracket(shape), tables, lambda match: 30) == 30 * turns
