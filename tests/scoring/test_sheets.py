import pytest

from scoring.actors import Actor
from scoring.bulk import finished_game, played_game
from scoring.engine import Refusal, resolve_rules
from scoring.models import Game, Hand
from scoring.services import record_final, rename_seats, set_seating
from scoring.sheets import sheet_of

DESK = Actor.system("The desk")


def test_a_game_keeps_what_its_lines_come_to(game, phone):
    phone.bid("Ann", 3, 3, 1)
    phone.bid("Bea", 4, 2, 2)

    game.refresh_from_db()
    assert (game.totals, game.sets, game.hands_played) == ([5, -3], [0, 1], 2)
    assert (game.finished, game.last) == (False, phone.last)


def test_lines_name_seats_so_a_rename_reaches_them(game, phone):
    phone.bid("Cal", 2, 4, 0)

    rename_seats(game, [["Ann", "Eve"], ["Bea", "Dov"]])

    assert game.hands.get().line["bidder"] == 2
    assert sheet_of(game).rows[0].line.bidder == "Eve"


def test_undoing_the_last_hand_reopens_the_game_and_keeps_the_row(game, phone):
    for _ in range(3):
        phone.bid("Ann", 2, 4, 0)
    assert game.winners == [0]

    phone.send({"undo": str(phone.last)})

    assert (game.totals, game.finished, game.hands.count()) == ([8, 0], False, 4)


def test_hands_after_an_earlier_ending_are_kept_and_can_count_again(game, phone):
    phone.bid("Ann", 2, 2, 2)
    first = str(phone.last)
    for taken in [(4, 0), (4, 0), (0, 4)]:
        phone.bid("Ann" if taken[0] else "Bea", 2, *taken)

    phone.send({"correct": first, "line": {"bidder": "Ann", "bid": 2, "taken": [4, 0]}})
    sheet = sheet_of(game)
    assert (game.totals, game.winners, len(sheet.rows), len(sheet.lines)) == ([12, 0], [0], 3, 4)

    phone.send({"correct": first, "line": {"bidder": "Ann", "bid": 2, "taken": [2, 2]}})
    assert (game.totals, game.finished) == ([10, 6], False)


def test_a_refused_line_leaves_nothing_behind(game, phone):
    with pytest.raises(Refusal, match="at least 2 points"):
        phone.bid("Ann", 2, 1, 0)

    assert not game.hands.exists()


def test_the_deal_follows_the_seating(game, phone):
    set_seating(game, [2, 1, 0, 3], by=phone.actor)
    phone.bid("Ann", 2, 2, 2)
    phone.bid("Ann", 2, 2, 2)

    sheet = sheet_of(game)
    assert [row.dealer for row in sheet.rows] == ["Cal", "Bea"]
    assert sheet.board.dealer == "Ann"


def test_a_slip_replaces_a_half_logged_sheet_and_an_earlier_slip(game, phone):
    phone.bid("Ann", 4, 2, 2)

    record_final(game, [11, 7], by=DESK)
    record_final(game, [11, 12], winner=0, by=DESK)

    assert (game.totals, game.winners, game.totals_only) == ([11, 12], [0], True)
    assert (game.sets, sheet_of(game).rows) == ([0, 0], ())


def test_a_slip_that_agrees_with_the_hands_leaves_them_standing(game, phone):
    for _ in range(3):
        phone.bid("Ann", 2, 4, 0)

    record_final(game, [12, 0], by=DESK)

    assert (game.totals_only, game.hands_played) == (False, 3)


def test_an_impossible_slip_needs_a_note(game):
    with pytest.raises(Refusal, match="Nobody has reached 11"):
        record_final(game, [5, 9], by=DESK)

    record_final(game, [5, 9], by=DESK, overrule_note="The hall closed")

    assert game.winners == [1]


def test_games_are_made_and_read_in_bulk(game, django_assert_num_queries):
    rules, about = resolve_rules("four-point"), {"rules_name": "Pitch", "by": DESK}
    sweep = {"bidder": "Bea", "bid": 4, "taken": [0, 4]}
    drafts = [finished_game(rules, game.sides, [11, n], **about) for n in range(3)]
    drafts.append(played_game(rules, game.sides, [sweep] * 3, **about))

    Game.objects.bulk_create(draft.game for draft in drafts)
    Hand.objects.bulk_create(hand for draft in drafts for hand in draft.hands)

    with django_assert_num_queries(2):
        games = Game.objects.filter(hosted=True).prefetch_related("hands")
        results = sorted((sheet_of(game).totals, game.winners) for game in games)

    assert results == [((0, 12), [1]), ((11, 0), [0]), ((11, 1), [0]), ((11, 2), [0])]
