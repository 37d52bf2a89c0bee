import pytest

from scoring.engine import PRESETS, Outcome, Reason, Refusal, Scoreboard, parse_line
from tests.scoring.engine.tables import board_at, play, table

WIN_OR_LOSE = {"made": "win", "failed": "lose", "double": True}


def test_playing_a_line_leaves_the_old_scoreboard_as_it_was():
    before = board_at(1, 2)

    after = play(before, bidder="Bea", bid=3, points={"high": 1, "low": 0, "jack": None})

    assert (before.totals, len(before.rows)) == ((1, 2), 1)
    row = after.rows[-1]
    assert (row.change, row.totals, row.made, row.bidders) == ((1, -3), (2, -1), False, (1,))
    assert (row.taken, row.points, row.dealer) == ((1, 1), {"high": 1, "low": 0}, "Ann")


def test_the_deal_goes_round_one_side_after_another():
    board = Scoreboard.start(PRESETS["juniper"].rules, table(3, 2), first_dealer="Eve")
    for _ in range(3):
        board = play(board, bidder="Ann", bid=2, taken=[2, 0, 0])

    assert [*(row.dealer for row in board.rows), board.dealer] == ["Eve", "Fay", "Ann", "Bea"]


def test_naming_the_dealer_puts_the_rotation_right():
    assert play(board_at(0, 0), dealer="Cal", bidder="Ann", bid=2, taken=[2, 2]).dealer == "Dov"


def test_the_change_reported_at_the_floor_is_what_really_changed():
    assert play(board_at(1, 0, floor=0), bidder="Ann", bid=4, taken=[2, 2]).rows[-1].change == (
        -1,
        2,
    )


def test_passes_and_penalties_are_not_hands():
    board = play(play(board_at(0, 0, all_pass="redeal", hands=1), passed=True), adjust=[0, -2])

    assert (board.hands_played, board.finished) == (0, False)


def test_called_time_stays_in_force_through_extra_hands():
    board = play(board_at(5, 5, on_tie="extra_hand"), time=True)
    board = play(board, bidder="Ann", bid=2, taken=[2, 2])
    assert not board.finished

    assert play(board, bidder="Bea", bid=2, taken=[1, 2]).outcome == Outcome((1,), Reason.TIME)


def test_a_sweep_can_win_at_any_bid():
    board = play(board_at(0, 10, sweep="wins"), bidder="Ann", bid=2, taken=[4, 0])

    assert board.outcome == Outcome((0,), Reason.MOON)


def test_a_moon_that_decides_the_game_is_never_doubled():
    board = play(board_at(0, 0, moon=WIN_OR_LOSE), bidder="Ann", bid="double_moon", taken=[3, 1])

    assert (board.totals, board.outcome) == ((-4, 1), Outcome((1,), Reason.BUST))


def test_when_all_are_bust_the_highest_of_them_wins():
    assert board_at(-12, -11, lose_at=-11).outcome == Outcome((1,), Reason.BUST)


def test_a_penalty_can_end_the_game_unless_one_must_bid_to_win():
    assert board_at(11, 0).finished
    assert not board_at(11, 0, going_out="bidder_only").finished


@pytest.mark.parametrize(("partner_has", "winners"), [(36, (0,)), (38, (0, 3)), (40, (3,))])
def test_called_partners_who_both_go_out_are_parted_by_total(partner_has, winners):
    board = board_at(38, 41, 0, partner_has, 0, preset="call-partner")

    assert play(board, bidder="Ann", partner="Dov", bid=4, taken=[6, 4]).outcome.winners == winners


def test_a_moon_from_the_hole_lifts_only_negative_totals_to_zero():
    moon = {**WIN_OR_LOSE, "in_the_hole": "to_zero"}
    board = board_at(-7, -3, 5, preset="call-partner", moon=moon)

    board = play(board, bidder="Ann", partner="Cal", bid="moon", taken=[10, 0])

    assert (board.totals, board.finished) == ((0, -3, 5), False)


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        (
            {"bidder": "Bea", "bid": 2, "taken": [1, 0]},
            "impossible_points",
            "High and Low are always scored, so a hand has at least 2 points. You entered 1.",
        ),
        ({"bidder": "Bea", "bid": 2, "taken": [-2, 4]}, "impossible_points", "worked out from"),
        ({"bidder": "Bea", "bid": 2, "taken": [4]}, "malformed", "Give 2 counts"),
        ({"bidder": "Bea", "bid": 2, "points": {"high": 0}}, "impossible_points", "Low is always"),
        ({"bidder": "Bea", "bid": 2, "points": {"high": 2}}, "malformed", "no side 2"),
        ({"bidder": "Bea", "bid": 2, "points": {"five": None}}, "malformed", "not a point"),
        ({"bidder": "Bea", "bid": 2, "partner": "Ann", "taken": [2, 2]}, "malformed", "fixed"),
        ({"bidder": "Ann", "bid": "moon", "taken": [4, 0]}, "moon_not_allowed", "in the hole"),
        ({"bidder": "Bea", "bid": "double_moon", "taken": [0, 4]}, "moon_not_allowed", "double"),
        ({"taken": [2, 2]}, "bid_needed", "the dealer must bid 2"),
        # Players are checked before the bid, and the bid before the points.
        ({"dealer": "Zed", "bidder": "Bea", "bid": 9, "taken": [9, 9]}, "unknown_player", "Zed"),
        ({"bidder": "Bea", "bid": 9, "taken": [9, 9]}, "bid_out_of_range", "top bid"),
    ],
)
def test_an_illegal_line_is_refused_in_a_players_words(line, code, message):
    with pytest.raises(Refusal) as refused:
        play(board_at(-1, 0, moon={"in_the_hole": "not_allowed"}), **line)

    assert (refused.value.code, refused.value.hand) == (code, 2)
    assert message in refused.value.message


def test_a_sheet_holds_500_lines():
    board, line = board_at(0, 0), parse_line({"adjust": [0, 0]})
    for _ in range(499):
        board = board.play(line)

    with pytest.raises(Refusal, match="at most 500 lines"):
        board.play(line)


def test_a_side_that_is_set_too_often_loses_with_the_higher_total():
    board = play(board_at(9, -9, lose_on_sets=2), bidder="Ann", bid=2, taken=[1, 1])
    board = play(board, bidder="Bea", bid=2, taken=[1, 1])
    board = play(board, adjust=[-1, 0])
    assert (board.sets, board.finished) == ((1, 1), False)

    board = play(board, bidder="Cal", bid=2, taken=[1, 1])

    assert (board.totals, board.outcome) == ((5, -9), Outcome((1,), Reason.BUST))


def test_a_called_partner_is_set_too_but_goes_out_on_its_own_count():
    board = board_at(20, 30, 0, 1, preset="call-partner", lose_on_sets=2)
    board = play(board, bidder="Cal", partner="Bea", bid=4, taken=[3, 7])

    board = play(board, bidder="Ann", partner="Bea", bid=10, taken=[9, 1])

    assert (board.sets, board.totals) == ((1, 2, 1, 0), (17, 16, -3, 9))
    assert board.outcome == Outcome((0,), Reason.BUST)


@pytest.mark.parametrize(
    ("totals", "taken", "winners"),
    [([9, 10], [2, 2], (1,)), ([9, 9], [2, 2], (0,)), ([0, 10, 10], [2, 1, 1], None)],
)
def test_the_bidder_can_win_level_totals_and_no_others(totals, taken, winners):
    board = board_at(*totals, going_out="high_score_then_bidder")

    outcome = play(board, bidder="Ann", bid=2, taken=taken).outcome

    assert (outcome and outcome.winners) == winners


def test_rules_that_use_no_later_field_are_stored_as_release_1_0_0_stored_them():
    later = {"lose_on_sets": 3, "jokers_rank": "lowest"}

    assert not later.keys() & board_at(0, 0).rules.as_json().keys()
    assert later.items() <= board_at(0, 0, **later).rules.as_json().items()
