"""Undo, refusals, and what each release left on a phone."""

import json

import pytest
from django.core import serializers

from scoring.models import Game
from scoring.records import ledger_of
from tests.requirements import ROOT
from tests.scoring.pad.phones import agreed_sheet, hand, on_server

SET, MADE = hand("Ann", 4, "low"), hand("Ann", 4)
LATER = [hand("Cal", 2), hand("Ann", 2), hand("Bea", 2)]


@pytest.mark.parametrize("reloads", [False, True])
def test_undo_takes_back_a_correction_that_ended_the_game(a, reloads):
    a.enter(SET, *LATER).correct(1, MADE)
    if reloads:
        a.sync().reload(new_tab=True)

    a.press("Undo")
    assert (a.sheet, a.screen["outcome"]) == ([SET, *LATER], None)
    assert "The correction of hand 1 is undone" in a.text
    a.press("Undo").sync()
    assert a.sheet == [SET, *LATER[:2]]
    a.press("Put it back").press("Put it back")

    assert agreed_sheet(a) == [MADE, *LATER]


def test_several_undos_are_put_back_in_order(a):
    a.enter(*LATER)

    for label in ["Undo"] * 3 + ["Put it back"] * 3:
        a.press(label)

    assert a.sheet == agreed_sheet(a) == LATER


@pytest.mark.parametrize("number", [2, 4])
@pytest.mark.parametrize("button", ["Undo", "Put it back"])
def test_a_removed_hand_goes_back_in_its_place_even_after_the_end(a, number, button):
    a.enter(SET, *LATER).correct(1, MADE).open_line(number)
    a.tap("write", {"undo": a.screen["lines"][number - 1]["id"]}).sync()
    assert len(a.sheet) == 3

    a.press(button)

    assert a.sheet == agreed_sheet(a) == [MADE, *LATER]


def test_a_refused_line_stays_on_the_phone_and_holds_up_no_other(a, game):
    def refuse_the_first(request, deliver):
        if '"bid":4' not in request.get("body", ""):
            return deliver()
        error = {"code": "too_many_held", "message": "No more can be kept."}
        return {"status": 409, "etag": "", "text": json.dumps({"error": error})}

    network, a.carry = a.carry, refuse_the_first
    a.enter(SET, LATER[0]).sync().reload()

    assert (a.screen["outbox"], on_server(game)["totals"]) == ([], [4, 0])
    assert "No more can be kept. Ann bid 4" in a.text

    a.carry = network
    a.press("Send again").sync().press("Two different hands: this phone’s came last")
    assert agreed_sheet(a) == [LATER[0], SET]


def test_a_phone_that_is_shut_out_keeps_its_hands_until_it_is_let_in_again(a, game):
    game.scorers.update(key="revoked")
    a.enter(SET, LATER[0]).sync()
    assert "2 lines on this phone could not be sent" in a.text

    a.press("Set them aside").sync()
    assert (a.screen["outbox"], a.sheet, len(a.screen["aside"])) == ([], [], 2)
    a.client.get(game.get_scoring_url())
    a.press("Send again")

    assert agreed_sheet(a) == [SET, LATER[0]]


def test_lines_that_were_set_aside_are_deleted_only_after_a_second_tap(a, game):
    game.scorers.update(key="revoked")
    a.enter(SET).sync().press("Set them aside").press("Delete")
    assert len(a.screen["aside"]) == 1

    assert a.press("Delete them from this phone").screen["aside"] == []


@pytest.mark.parametrize(
    ("release", "name", "lines", "totals"),
    [
        ("1.0.0", "offline", 4, [8, 3]),
        ("1.0.0", "answer_lost", 2, [4, 4]),
        ("1.0.0", "jammed", 5, [4, 9]),
        ("1.1.0", "offline", 2, [4, 4]),
        ("1.1.0", "set_aside", 1, [4, 0]),
        ("1.2.0", "offline", 2, [4, 4]),
        ("1.3.0", "offline", 2, [-8, 2]),
    ],
)
def test_a_released_outbox_opens_whole_and_is_delivered(handsets, db, release, name, lines, totals):
    sample = json.loads((ROOT / "tests/released" / release / "outbox.json").read_text("utf-8"))
    for row in serializers.deserialize("python", sample["server"]):
        row.save()
    kept = sample["phone"][name]
    game = Game.objects.get(pk=kept["id"])
    assert bool(kept.get("refused")) == (name == "jammed")

    phone = handsets[0].join(game, kept)
    if name == "set_aside":
        phone.press("Send again")
    opened = phone.sheet
    assert (len(opened), phone.screen["totals"]) == (lines, totals)
    phone.sync()
    if name == "jammed":
        phone.press("Use this phone’s lines")

    assert agreed_sheet(phone) == opened
    assert on_server(game)["seating"] == kept.get("seating", [0, 1, 2, 3])
    assert on_server(game)["dealer_change"] == kept.get("dealerChange")
    stored = {str(record.line_id) for record in ledger_of(game).records}
    assert {queued["id"] for queued in kept["outbox"] + kept.get("aside", [])} <= stored
