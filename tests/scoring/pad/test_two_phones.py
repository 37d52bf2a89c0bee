"""Two phones at one table. A phone is offline for as long as the test does not sync it."""

import pytest

from scoring.services import start_rematch
from tests.scoring.pad.phones import agreed_sheet, hand, on_server

X, Y, Z, W = hand("Ann", 2), hand("Bea", 3), hand("Dov", 2), hand("Cal", 3, "jack")
X_LOW, X_JACK = hand("Ann", 2, "low"), hand("Ann", 2, "jack")
KEEP, USE = "Keep the sheet’s", "Use this phone’s"
BOTH = "Two different hands: this phone’s came last"
FIRST = "Two different hands: this phone’s came before hand 1"
RENEGE = {"adjust": [0, -2], "note": "Renege"}


@pytest.mark.parametrize(
    ("second", "seconds", "answer", "sheet"),
    [
        (X, 3, "It is the same hand", [X]),
        (X, 600, "It is the same hand", [X]),
        (X, 3, "It is a new hand", [X, X]),
        (X_LOW, 3, "The same hand: keep theirs", [X]),
        (X_LOW, 600, "The same hand: use mine", [X_LOW]),
        (Y, 3, "It is a new hand", [X, Y]),
        (Y, 600, None, [X, Y]),
    ],
)
def test_a_hand_that_another_phone_may_have_entered_is_asked_about_even_after_a_reload(
    a, b, second, seconds, answer, sheet
):
    a.enter(X).sync()

    b.sync().run("wait", seconds).reload(new_tab=True).enter(second)
    if answer:
        b.press(answer)

    assert agreed_sheet(a, b) == sheet


def test_a_phone_that_joins_late_is_asked_too_but_only_once(a, handsets, game):
    a.enter(X).sync()

    late = handsets[1].join(game).enter(X).press("It is the same hand").enter(X)

    assert agreed_sheet(a, late) == [X, X]


def test_the_question_goes_when_the_hand_that_it_is_about_is_undone(a, b):
    a.enter(X).sync()
    assert "It is the same hand" in b.sync().enter(X).buttons

    a.press("Undo").sync()

    assert "It is the same hand" not in b.sync().buttons


def test_a_scorer_who_agreed_with_a_hand_is_not_asked_about_it_again(a, b):
    b.fill(X)
    a.enter(X).sync()

    b.sync().press("Agree").enter(X)

    assert agreed_sheet(a, b) == [X, X]


def test_a_hand_does_not_vanish_because_another_phone_undid_its_like(a, b):
    a.enter(X).press("Undo").enter(Y).sync()

    b.enter(X).sync()

    assert "Two versions of hand 1" in b.text
    assert agreed_sheet(a, b.press(BOTH)) == [Y, X]


def test_two_phones_that_mend_the_same_slip_are_asked_nothing(a, b):
    for phone in (a, b):
        phone.enter(X, Y).correct(1, X_LOW).enter(Z).press("Undo").enter(W).sync()

    assert agreed_sheet(a, b) == [X_LOW, Y, W]


def test_both_is_offered_when_the_sheet_has_gone_on_and_doubles_no_later_hand(a, b):
    a.enter(X, Y).sync()
    b.enter(Z, Y).sync()

    b.press(BOTH).sync()

    assert "Two versions of hand 2" in b.text
    assert agreed_sheet(a, b.press(KEEP)) == [X, Y, Z]


def test_a_hand_that_one_phone_missed_goes_in_its_place_and_can_change_the_winner(a, b, game):
    played = [Y, X, Z, X, Y, X]
    a.enter(*played[1:]).sync()
    assert on_server(game)["winners"] == [0]

    b.enter(*played[:-1]).sync().press("None of these: this phone’s came before hand 1")

    assert agreed_sheet(a, b) == played
    assert (on_server(game)["totals"], on_server(game)["winners"]) == ([8, 12], [1])
    assert "Put before hand 1: Bea bid 3" in a.client.get(game.get_absolute_url()).text


def test_a_hand_that_was_put_before_another_is_undone_and_corrected_like_any(a, b):
    a.enter(X, Y).sync()
    b.enter(Z).sync().press(FIRST).sync()

    assert "Undo From another phone: Dov bid 2" in a.sync().text
    assert a.press("Undo").sync().sheet == [X, Y]
    assert a.press("Put it back").sheet == agreed_sheet(a, b) == [Z, X, Y]
    assert agreed_sheet(b.correct(1, W), a) == [W, X, Y]


def test_the_question_shows_every_unseen_hand_with_the_same_bid(a, b):
    a.enter(X_LOW, Y, X_JACK).sync()

    b.enter(X_JACK).sync()

    assert "Or hand 3, from Phone 1 Ann bid 2. High, Low and Game to" in b.text
    assert not [label for label in b.buttons if "different hands" in label]
    assert agreed_sheet(a, b.press("It is on the sheet already")) == [X_LOW, Y, X_JACK]


def test_of_two_hands_with_the_same_bid_the_pad_asks_about_the_newer(a, b):
    a.enter(X_LOW, X).sync()

    b.sync().enter(X)

    assert "Hand 2, from another phone" in b.text


def test_an_answer_counts_only_for_the_sheet_that_it_was_shown(a, b):
    a.enter(X).sync()
    b.enter(X_LOW, Y).sync()
    a.press("Undo").sync()

    b.press(KEEP)

    assert "nothing was settled" in b.text
    assert agreed_sheet(a, b.sync().press("Use this phone’s lines")) == [X_LOW, Y]


@pytest.mark.parametrize(
    ("answer", "totals"), [("It is the same penalty", [4, -2]), ("It is another penalty", [4, -4])]
)
def test_a_penalty_that_the_other_phone_has_entered_is_asked_about(a, b, game, answer, totals):
    a.enter(RENEGE, X).sync()

    b.sync().enter(RENEGE).press(answer)

    agreed_sheet(a, b)
    assert on_server(game)["totals"] == totals


def test_a_penalty_entered_before_and_after_its_hand_is_not_doubled(a, b, game):
    a.enter(RENEGE, X).sync()

    b.enter(X, RENEGE | {"note": ""}).sync().press(KEEP).sync()

    assert "Two versions of “Renege”" in b.text
    agreed_sheet(a, b.press(KEEP))
    assert on_server(game)["totals"] == [4, -2]


def test_a_penalty_is_not_offered_in_place_of_a_hand(a, b, game):
    a.enter(X).sync()

    b.enter(RENEGE, X).sync()

    assert USE not in b.buttons
    agreed_sheet(a, b.press("Keep both: this phone’s came before hand 1"))
    assert on_server(game)["totals"] == [4, -2]


@pytest.mark.parametrize(
    ("answer", "kept"), [("Keep the sheet as it is", X_LOW), ("Use this phone’s lines", X_JACK)]
)
@pytest.mark.parametrize("how", ["open on both", "after an offline hand"])
def test_a_correction_overwrites_none_that_its_scorer_has_not_seen(a, b, how, answer, kept):
    a.enter(X).sync()
    b.sync().run("wait", 600).enter(Y)
    if how == "open on both":
        b.sync().open_line(1)
        a.correct(1, X_LOW).sync()
        b.sync().reload().enter(X_JACK).sync()
    else:
        a.correct(1, X_LOW).sync()
        b.correct(1, X_JACK).sync()

    assert "Low to Bea & Dov" in b.text
    assert "Jack to Bea & Dov" in b.text
    assert agreed_sheet(a, b.press(answer)) == [kept, Y]


@pytest.mark.parametrize(("answer", "first"), [(KEEP, [X]), (USE, [Z]), (BOTH, [X, Z])])
@pytest.mark.parametrize("scorers", ["a", "b", "ab"])
def test_a_hand_entered_during_a_disagreement_waits_its_turn(a, b, game, scorers, answer, first):
    a.enter(X).sync()
    b.enter(Z).sync()

    for phone in ({"a": a, "b": b}[name] for name in scorers):
        assert phone.sync().enter(W).sync().sheet[1:] == [W]
    assert len(on_server(game)["lines"]) == 1

    assert agreed_sheet(a, b.sync().press(answer)) == [*first, W]


def test_keeping_the_sheet_against_a_correction_keeps_the_hands_behind_it(a, b):
    a.enter(X).sync()
    b.sync().run("wait", 600)
    a.correct(1, X_LOW).sync()

    b.correct(1, X_JACK).enter(Y).sync().press("Keep the sheet as it is")

    assert agreed_sheet(a, b) == [X_LOW, Y]


def test_a_hand_entered_again_after_an_undo_that_was_dropped_is_not_doubled(a, b):
    a.enter(X).sync()
    b.sync().run("wait", 600)
    a.correct(1, X_LOW).sync()

    b.press("Undo").enter(X_JACK).sync().press("Keep the sheet as it is").sync()

    assert "Two versions of hand 1" in b.text
    assert agreed_sheet(a, b.press(USE)) == [X_JACK]


def test_a_change_of_dealer_reaches_the_other_phone_and_its_hand(a, b, game):
    a.enter(X).tap("deal", 3).sync()

    assert b.sync().screen["dealer"] == 3
    b.run("wait", 600).enter(Y).sync()

    assert (a.sync().screen["dealer"], on_server(game)["dealer"]) == (0, "Ann")


def test_a_disagreement_follows_the_table_into_the_rematch(a, b, game):
    a.enter(X, X, X).sync()
    a.join(start_rematch(game))

    b.enter(X, X_LOW).sync()

    assert "An earlier game has hands to settle" in a.sync().text
    assert f"/g/{game.pk}/pad/" in a.screen["markup"]
    b.press("It is on the sheet already")
    assert "earlier game" not in a.sync().text
