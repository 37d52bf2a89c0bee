from leagues.formats.elimination import SECOND_FINAL
from leagues.knockouts.drawing.boxes import BoxGame, Play
from tests.leagues.formats.knockout_play import Knockout


def words(bracket):
    return {
        box.number: [row.name or row.placeholder for row in box.rows]
        for box in bracket.boxes.values()
    }


def test_an_empty_slot_names_a_match_that_is_really_played():
    assert words(Knockout(3, double=True).bracket()) == {
        1: ["Pair 2", "Pair 3"],
        2: ["Pair 1", "Winner of match 1"],
        3: ["Loser of match 2", "Loser of match 1"],
        4: ["Winner of match 2", "Winner of match 3"],
        5: ["Loser of match 4", "Winner of match 4"],
    }


def test_rounds_come_in_order_of_play_and_the_first_lists_the_byes():
    rounds = Knockout(13, third_place=True).bracket().rounds

    assert [each.title for each in rounds] == [
        "Round 1",
        "Quarter-finals",
        "Semi-finals",
        "Third place",
        "Final",
    ]
    assert [[row.seed for row in each.byes] for each in rounds] == [[1, 2, 3], [], [], [], []]


def test_the_second_final_is_shown_only_while_it_may_be_needed():
    knockout = Knockout(4, double=True)

    assert knockout.bracket().boxes[SECOND_FINAL].status == "If needed"
    assert SECOND_FINAL not in knockout.play().bracket().boxes


def test_the_winner_is_marked_even_with_the_lower_score():
    (box,) = Knockout(2).play().bracket().boxes.values()

    assert [(row.score, row.won) for row in box.rows] == [("11", True), ("12", False)]


def test_a_longer_match_is_scored_in_finished_games():
    play = Play(best_of=3, games=(BoxGame((11, 12), winner=0), BoxGame((2, 9))))

    assert (play.score(0), play.score(1)) == (1, 0)


def test_a_blank_bracket_keeps_only_the_seeds():
    blank = Knockout(2).play().bracket().blank()

    (box,) = blank.boxes.values()
    assert [(row.seed, row.name, row.score) for row in box.rows] == [(1, "", ""), (2, "", "")]
    assert blank.champion == ""
