import pytest

from leagues.formats.deciding import Decide, GameResult, decide, game_result

NARROW, HEAVY, LEVEL = (
    GameResult((11, 10), (0,)),
    GameResult((0, 11), (1,)),
    GameResult((8, 8), (0, 1)),
)


@pytest.mark.parametrize(
    ("results", "games", "by", "must_win", "winners"),
    [
        ([GameResult((11, 12), (0,))], 1, Decide.POINTS, False, (0,)),
        ([LEVEL], 1, Decide.BEST_OF, False, (0, 1)),
        ([LEVEL], 1, Decide.BEST_OF, True, ()),
        ([LEVEL, HEAVY], 1, Decide.BEST_OF, True, (1,)),
        ([NARROW, NARROW], 3, Decide.BEST_OF, False, (0,)),
        ([NARROW, NARROW], 3, Decide.GAMES, False, ()),
        ([NARROW, NARROW, HEAVY], 3, Decide.GAMES, False, (0,)),
        ([NARROW, NARROW, HEAVY], 3, Decide.POINTS, False, (1,)),
        ([NARROW, HEAVY], 2, Decide.GAMES, False, (0, 1)),
        ([NARROW, HEAVY], 2, Decide.GAMES, True, ()),
    ],
)
def test_who_wins_a_match(results, games, by, must_win, winners):
    assert decide(results, sides=2, games=games, by=by, must_win=must_win).winners == winners


def test_called_partners_columns_fold_into_the_sides_of_the_match():
    assert game_result([43, 30, 20, 35], [0], sides=2) == GameResult((63, 65), (0,))
