"""Two phones, lost answers and late arrivals: no hand is lost or doubled."""

import re
from uuid import uuid4

import pytest
from django.urls import reverse

from scoring.actors import Actor
from scoring.engine import Refusal, parse_line
from scoring.ledger import Choice, Receipt, Record, first_clash, receive
from scoring.ledger import settle as settle_first
from scoring.records import ledger_of
from scoring.services import record_final, record_line, settle_clash

DESK = Actor.system("The desk")
SWEEP = {"bidder": "Ann", "bid": 2, "taken": [4, 0]}


def settle(game, choice):
    settle_clash(game, first_clash(ledger_of(game)).run[0].line_id, choice, by=DESK)


def test_the_same_id_is_a_repeat_and_with_other_content_a_conflict(game):
    sent = {"line_id": uuid4(), "after": None, "by": DESK}

    assert record_line(game, SWEEP, **sent).receipt is Receipt.ADDED
    assert record_line(game, SWEEP, **sent).receipt is Receipt.REPEATED
    assert record_line(game, SWEEP | {"bid": 3}, **sent).receipt is Receipt.ID_REUSED
    assert (game.totals, game.hands.count()) == ([4, 0], 1)


def test_a_hand_entered_on_both_phones_counts_once_whatever_the_detail(game, phone, other_phone):
    points = {"high": 0, "low": 1, "jack": None, "game": 0}
    phone.send({"bidder": "Ann", "bid": 2, "trump": "S", "points": points})

    assert other_phone.bid("Ann", 2, 2, 1) is Receipt.REPEATED
    assert other_phone.bid("Ann", 2, 2, 1) is Receipt.ADDED
    assert (game.totals, game.held) == ([4, 2], 0)


def test_a_phone_can_undo_a_hand_by_the_id_it_gave_its_twin(game, phone, other_phone):
    phone.send(SWEEP)
    other_phone.send(SWEEP)

    other_phone.send({"undo": str(other_phone.last)})

    assert game.totals == [0, 0]


@pytest.mark.parametrize(
    ("choice", "totals"), [(Choice.SHEET, [4, 3]), (Choice.HELD, [3, 4]), (Choice.BOTH, [7, 4])]
)
def test_a_person_picks_between_versions_and_later_hands_follow(
    game, phone, other_phone, choice, totals
):
    phone.send(SWEEP)
    assert other_phone.bid("Ann", 2, 3, 1) is Receipt.HELD
    assert other_phone.bid("Bea", 3, 0, 3) is Receipt.HELD
    assert (game.totals, game.held) == ([4, 0], 2)

    settle(game, choice)

    assert (game.totals, game.held) == (totals, 0)


def test_hands_that_agree_after_a_clash_still_count_once(game, phone, other_phone):
    phone.send(SWEEP)
    other_phone.bid("Ann", 2, 3, 1)
    for scorer in (phone, other_phone):
        scorer.bid("Bea", 3, 0, 3)

    settle(game, Choice.HELD)

    assert (game.totals, game.hands_played, game.held) == ([3, 4], 2, 0)


def test_a_slip_of_the_finger_that_was_undone_needs_no_settling(game, phone, other_phone):
    phone.send(SWEEP)

    other_phone.bid("Bea", 2, 0, 4)
    other_phone.send({"undo": str(other_phone.last)})
    other_phone.send(SWEEP)

    assert (game.totals, game.held) == ([4, 0], 0)


def test_a_late_correction_does_not_double_the_hands_after_it(game, phone, other_phone):
    phone.send(SWEEP)
    phone.bid("Bea", 3, 0, 3)
    other_phone.send(SWEEP)

    other_phone.send({"correct": str(other_phone.last), "line": SWEEP | {"taken": [3, 1]}})
    other_phone.bid("Bea", 3, 0, 3)

    assert (game.totals, game.hands_played, game.held) == ([3, 4], 2, 0)


def test_a_correction_elsewhere_does_not_hold_up_the_next_hand(game, phone, other_phone):
    phone.send(SWEEP)
    other_phone.catch_up()
    phone.send({"correct": str(phone.last), "line": SWEEP | {"taken": [3, 1]}})

    assert other_phone.bid("Bea", 3, 0, 3) is Receipt.ADDED
    assert game.totals == [3, 4]


def test_a_hand_that_follows_an_undone_or_unknown_line_is_held(game, phone, other_phone):
    phone.send(SWEEP)
    other_phone.catch_up()
    phone.send({"undo": str(phone.last)})

    assert other_phone.bid("Bea", 3, 0, 3) is Receipt.HELD
    assert record_line(game, SWEEP, line_id=uuid4(), after=uuid4(), by=DESK).receipt is Receipt.HELD
    assert (game.totals, game.held) == ([0, 0], 2)


def test_undoing_a_line_that_was_dropped_asks_nothing(game, phone):
    record_final(game, [11, 5], by=DESK)
    phone.send(SWEEP)
    settle(game, Choice.SHEET)

    assert phone.send({"undo": str(phone.last)}) is Receipt.REPEATED
    assert (game.totals, game.held) == ([11, 5], 0)


def test_a_sender_cannot_put_a_line_before_another(game, phone):
    phone.send(SWEEP)

    with pytest.raises(Refusal, match="Only settling"):
        phone.send({"correct": str(uuid4()), "line": SWEEP, "before": str(phone.last)})


def test_a_review_page_that_showed_an_older_sheet_settles_nothing(game, phone, other_phone, client):
    phone.send(SWEEP)
    other_phone.bid("Ann", 2, 3, 1)
    client.get(game.get_scoring_url())
    page = reverse("game-review", args=[game.pk])
    shown = dict(re.findall(r'name="(id|through|seen)" value="(.+)"', client.get(page).text))
    phone.send({"correct": str(phone.last), "line": SWEEP | {"taken": [2, 2]}})

    answer = client.post(page, shown | {"choice": "held"}, follow=True)

    assert "nothing was settled" in answer.text
    assert ledger_of(game).sheet.totals == (2, 2)


def test_late_hands_that_match_the_slip_attach_silently(game, phone):
    phone.send(SWEEP)
    record_final(game, [12, 0], by=DESK)

    phone.send(SWEEP)
    phone.send(SWEEP)

    assert (game.totals, game.totals_only, game.hands_played, game.held) == ([12, 0], False, 3, 0)


def test_late_hands_attach_to_a_slip_on_which_time_was_called(game, phone):
    record_final(game, [4, 0], time=True, by=DESK)

    phone.send(SWEEP)

    assert (game.reason, game.totals_only, game.held) == ("time", False, 0)


@pytest.mark.parametrize(("choice", "totals"), [(Choice.SHEET, [11, 5]), (Choice.HELD, [12, 0])])
def test_late_hands_that_differ_from_the_slip_wait_for_review(game, phone, choice, totals):
    record_final(game, [11, 5], by=DESK)
    for _ in range(3):
        phone.send(SWEEP)
    assert (game.totals, game.held) == ([11, 5], 3)

    settle(game, choice)

    assert (game.totals, game.held, game.finished) == (totals, 0, True)


def test_a_queued_line_that_is_illegal_is_held_and_offers_only_what_can_be_done(game, phone):
    for _ in range(3):
        phone.send(SWEEP)

    sent = record_line(game, SWEEP, line_id=uuid4(), after=game.last, by=DESK, queued=True)

    assert (sent.receipt, first_clash(sent.ledger).choices) == (Receipt.HELD, (Choice.SHEET,))


def test_settling_one_late_phones_hands_lets_in_no_others(game):
    ledger = ledger_of(game)
    for name, bid in [("Phone 1", 2), ("Phone 2", 3)]:
        line = parse_line(SWEEP | {"bid": bid})
        receive(ledger, Record(uuid4(), None, line, name), late=True, queued=True)

    settle_first(ledger, first_clash(ledger), Choice.SHEET, "The desk")

    assert (ledger.sheet.lines, [record.by for record in ledger.held.values()]) == ((), ["Phone 2"])


def test_a_held_line_sent_again_after_the_last_is_added_even_if_it_is_like_another(game, phone):
    phone.send(SWEEP)

    for taken in ([3, 1], [2, 2]):
        line, sent = SWEEP | {"taken": taken}, {"line_id": uuid4(), "by": DESK}
        assert record_line(game, line, after=None, **sent).receipt is Receipt.HELD
        assert record_line(game, line, after=game.last, **sent).receipt is Receipt.ADDED

    assert (game.totals, game.held) == ([9, 3], 0)


@pytest.mark.parametrize("through", ["the API", "the review page"])
def test_a_choice_drops_no_hand_that_came_after_the_question_was_shown(
    game, phone, client, through
):
    record_final(game, [11, 3], by=DESK)
    client.get(game.get_scoring_url())
    phone.bid("Ann", 2, 4, 0)
    shown = client.get(f"/api/v1/games/{game.pk}/").json()["clash"]
    phone.bid("Bea", 3, 0, 4)
    answer = {"id": shown["id"], "through": shown["through"], "choice": "sheet"}

    if through == "the API":
        client.post(f"/api/v1/games/{game.pk}/settle/", answer, content_type="application/json")
    else:
        client.post(reverse("game-review", args=[game.pk]), answer)

    assert list(ledger_of(game).held) == [phone.last]
