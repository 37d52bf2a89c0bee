import pytest

from leagues.files.reading.choices import Zeros
from tests.leagues.files.reading.reading import asked, read, told

MEANINGS = dict(enumerate(["side 1", "score 1", "side 2", "score 2"]))


def answers(text, kind="results", *, here=True, **choices):
    return [read(text, kind, **choices).answers | {"given_here": here}]


@pytest.mark.parametrize("top", ["Nous,Buts,Eux,Buts\n", ""])
def test_columns_are_read_next_week_as_they_were_set(top):
    earlier = answers(f"{top}A,11,B,7", meanings=MEANINGS, here=False)
    later = f"Winter\n{top}A,11,B,7\nC,2,D,11"

    assert told(later, remembered=earlier) == ["game: A 11, B 7", "game: C 2, D 11"]
    assert "as they were set for an earlier file" in read(later, remembered=earlier).notes[0]
    assert asked(read("Wir,Tore,Sie,Tore\nA,B,11,7", remembered=earlier))


def test_a_remembered_column_is_found_where_it_has_moved_to():
    earlier = answers("Nous,Buts,Eux,Contre\nA,11,B,7", meanings=MEANINGS)

    assert told("Eux,Contre,Nous,Buts\nB,7,A,11", remembered=earlier) == ["game: A 11, B 7"]


def test_what_zeros_mean_holds_as_a_grid_grows_but_not_in_another_competition():
    first, later = "Team,Wk 1,Wk 2\nAces,0,5", "Team,Wk 1,Wk 2,Wk 3\nAces,0,5,6"

    assert len(told(later, remembered=answers(first, zeros=Zeros.MISSED))) == 2
    assert asked(read(later, remembered=answers(first, zeros=Zeros.MISSED, here=False)))


def test_a_correction_made_for_one_competition_is_not_forced_on_another():
    text, teams = "Name\nAces", {0: "team"}

    here, there = (answers(text, "roster", meanings=teams, here=here) for here in (True, False))

    assert read(text, "roster", here).layout.meanings == ["team"]
    assert read(text, "roster", there).layout.meanings == ["name"]


def test_nothing_is_kept_when_nothing_was_said_and_no_heading_is_ever_kept():
    assert read("Side 1,Score 1,Side 2,Score 2\nA,11,B,7", meanings=MEANINGS).answers == {}
    assert "nous" not in str(answers("Nous,Buts,Eux,Buts\nA,11,B,7", meanings=MEANINGS)).lower()
