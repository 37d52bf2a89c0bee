import pytest

from leagues.core.tonight import tonights_date
from leagues.matches.services.results import enter_score
from leagues.nights.services.open_play import cancel_open_game, start_open_game
from scoring.engine import Refusal
from tests.cast import DESK
from tests.leagues.nights.scenes import gather


@pytest.fixture
def stage(club):
    return gather(club, 8, "open-play")


def seat(stage, *sides):
    entries = {entry.number: entry for entry in stage.competition.entries.all()}
    chosen = [[entries[number] for number in side] for side in sides]
    return start_open_game(stage, tonights_date(stage.competition.club), chosen, by=DESK)


def test_games_take_the_lowest_free_table(stage):
    first, cutthroat = seat(stage, (1, 2), (3, 4)), seat(stage, (5,), (6,), (7,))
    enter_score(first, (11, 3), by=DESK)
    rematch = seat(stage, (1, 2), (3, 4))

    assert [match.table.number for match in (first, cutthroat, rematch)] == [1, 2, 1]
    assert rematch != first
    assert cutthroat.games.get().game.sides == [["Player 05"], ["Player 06"], ["Player 07"]]


def test_a_double_click_starts_one_game(stage):
    assert seat(stage, (1, 2), (3, 4)) == seat(stage, (1, 2), (3, 4))


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ([(1, 2), (3, 1)], "Player 01 is chosen twice"),
        ([(1, 2), (3,)], "same number of players"),
        ([(1, 2)], "at least two sides"),
    ],
)
def test_a_table_that_cannot_play_is_refused_and_leaves_nothing(stage, sides, message):
    with pytest.raises(Refusal, match=message):
        seat(stage, *sides)
    assert not stage.matches.exists()


def test_only_a_blank_game_can_be_cancelled(stage):
    played, blank = seat(stage, (1,), (2,)), seat(stage, (3,), (4,))
    enter_score(played, (11, 3), by=DESK)

    cancel_open_game(blank, by=DESK)
    with pytest.raises(Refusal, match="has begun"):
        cancel_open_game(played, by=DESK)

    assert list(stage.matches.all()) == [played]
