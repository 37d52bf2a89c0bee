from itertools import combinations

import pytest

from leagues.knockouts.drawing.layout import (
    BOX_PITCH,
    BOX_WIDTH,
    ROW_HEIGHT,
    lay_out,
    panels,
    screens,
    split,
)
from tests.leagues.formats.knockout_play import Knockout

SHAPES = [{"third_place": True}, {"double": True}]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_match_is_drawn_within_the_picture_and_clear_of_the_others(shape):
    for entrants in range(2, 71):
        bracket = Knockout(entrants, **shape).bracket()

        layout = lay_out(panels(bracket))

        assert sorted(each.box.number for each in layout.boxes) == list(bracket.plan.numbered)
        assert all(each.x + BOX_WIDTH <= layout.width for each in layout.boxes)
        assert all(each.y + 2 * ROW_HEIGHT <= layout.height for each in layout.boxes)
        assert all(start.x < end.x for start, end in layout.links)
        for one, other in combinations(layout.boxes, 2):
            assert one.x != other.x or abs(one.y - other.y) >= BOX_PITCH


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("entrants", [2, 13, 33, 64, 300])
def test_splitting_puts_each_match_in_one_piece_of_the_size_asked(shape, entrants):
    for panel in panels(Knockout(entrants, **shape).bracket()):
        pieces = list(split(panel, columns=4, lines=8))

        assert sorted(box.number for piece in pieces for box in piece) == [b.number for b in panel]
        for layout in (lay_out([piece]) for piece in pieces):
            assert len({each.x for each in layout.boxes}) <= 4
            assert layout.height < 9 * BOX_PITCH


def test_eight_fit_one_screen():
    assert len(screens(Knockout(8).bracket())) == 1


@pytest.mark.parametrize("played", [0, 40, 100, 120, None])
def test_a_large_bracket_shows_the_hall_small_parts_with_every_match_in_play(played):
    bracket = Knockout(64, double=True).play(matches=played).bracket()

    layouts = screens(bracket)

    shown = {each.box.number for layout in layouts for each in layout.boxes}
    assert shown >= set(bracket.progress.ready or [126])
    assert len(layouts) <= 12
    assert max(layout.height for layout in layouts) < 5 * BOX_PITCH
