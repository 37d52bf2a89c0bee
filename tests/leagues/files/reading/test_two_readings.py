"""Sheets that could mean two things: read by what they show, or else asked about."""

import pytest

from leagues.files.reading import choices
from tests.leagues.files.reading.reading import asked, read, told

PAIR = "Week,Team,Score\n1,Aces,11\n1,Kings,7\n"
FOUR = PAIR + "1,Jacks,3\n1,Treys,12\n"
GAMES = ["week 1 game: Aces 11, Kings 7", "week 1 game: Jacks 3, Treys 12"]
WON = "Home,Away,Winner,Score\n"
CLOSE = WON + "A,B,A,11-7\nC,D,D,12-11\n"


@pytest.mark.parametrize(
    "text",
    [
        PAIR + "\n1,Jacks,3\n1,Treys,12",
        "Week,Team,Score\n1,Aces,11\n,Kings,7\n1,Jacks,3\n,Treys,12",
        FOUR + "1,Aces,13\n1,Jacks,9\n1,Kings,11\n1,Treys,0",
    ],
    ids=["gaps", "week once a game", "teams play again"],
)
def test_games_in_two_rows_are_read_where_the_sheet_shows_them(text):
    assert told(text)[:2] == GAMES


def test_a_win_and_a_loss_or_one_winning_score_show_games():
    marked = "Week,Name,Partner,Score,Result\n1,Ann,Cal,12,L\n1,Bea,Dov,11,W"

    assert told(marked) == ["week 1 game: Ann & Cal 12, Bea & Dov* 11"]
    assert len(told(PAIR + "2,Aces,3\n2,Kings,11\n3,Aces,11\n3,Kings,9")) == 3


@pytest.mark.parametrize("text", [FOUR.replace("Score", "Total"), FOUR + "1,Tens,30"])
def test_totals_are_read_where_the_sheet_shows_them(text):
    assert told(text)[0] == "week 1 night total: Aces 11"


@pytest.mark.parametrize("text", [PAIR, FOUR, FOUR + "2,Aces,11", PAIR + "1,Jacks,3"])
def test_rows_that_could_be_games_or_totals_are_asked_about(text):
    assert "two rows" in asked(read(text))


def test_rows_are_read_as_answered_and_never_paired_out_of_step():
    games, totals = choices.Rows
    six = FOUR + "1,Tens,11\n1,Nines,2"

    assert told(FOUR + "1,Tens,bye", rows=games) == GAMES
    assert len(told(FOUR, rows=totals)) == 4
    assert "Row 2: This night has 5 rows" in asked(read(FOUR + "1,Tens,4", rows=games))
    assert told(FOUR + "1,Tens,4", rows=games, left_out={6}) == GAMES
    assert "Row 3: It names only one side" in asked(read(six, rows=games, left_out={2, 7}))


@pytest.mark.parametrize(
    "text",
    [
        CLOSE,
        WON + "C,D,D,12-11",
        WON + "C,D,D,11-12",
        WON + "A,B,B,11-7\nC,D,D,11-2\nA,D,D,4-11",
        "Team,Opponent,Result\nA,B,W 11-7\nA,C,L 12-11",
    ],
)
def test_whose_score_is_first_is_asked_when_nothing_settles_it(text):
    assert "Whose score comes first" in asked(read(text))


def test_whose_score_is_first_is_settled_by_another_row_or_by_the_answer():
    winner, side = choices.FirstScore

    assert told(CLOSE + "A,D,D,11-4")[1] == "game: C 11, D* 12"
    assert told(CLOSE + "A,D,D,4-11")[1] == "game: C 12, D* 11"
    assert told(CLOSE, first_score=winner)[1] == "game: C 11, D* 12"
    assert told(CLOSE, first_score=side)[1] == "game: C 12, D* 11"


def test_a_forfeit_is_never_given_against_the_winner():
    assert "“B” is the winner" in asked(read(WON + "A,B,B,11-0 (forfeit)"))


@pytest.mark.parametrize(
    ("text", "answer"), [(FOUR, {"rows": "games"}), (CLOSE, {"first_score": "winner"})]
)
def test_the_answer_is_remembered_in_its_competition(text, answer):
    given = choices.read_answers(answer)
    kept = read(text, **given).answers

    assert told(text, remembered=[kept | {"given_here": True}]) == told(text, **given)
    assert asked(read(text, remembered=[kept]))
