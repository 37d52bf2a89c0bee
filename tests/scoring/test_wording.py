"""The server's words, and the pad's copy of them."""

import json
import subprocess

import pytest

from scoring.engine import resolve_rules
from scoring.records import ledger_of
from scoring.services import start_game
from scoring.wording import verdict
from tests.requirements import ROOT, require_node
from tests.scoring.conftest import Phone

REACHED = "More than one side reached 20"
# The totals before A bids 6, calls B and takes 7 of the 10 points.
ENDINGS = [
    ([15, 0, 19, 0, 0], f"{REACHED}, and the bidder goes out first."),
    ([0, 15, 19, 0, 0], f"{REACHED}, and the bidder’s partner goes out first."),
    ([14, 14, 19, 0, 0], f"{REACHED}, and the bidder and partner go out first."),
    ([14, 15, 0, 0, 0], "The highest total at or past 20."),
    (
        [14, 15, 19, 0, 0],
        f"{REACHED}. The bidder and partner go out first, and the higher total wins.",
    ),
]


def in_the_pad(function, cases):
    script = f"""import {{ sheetOf }} from "./sheet.js"; import * as words from "./wording.js";
        console.log(JSON.stringify({json.dumps(cases)}.map({function})))"""
    command = [require_node(), "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, cwd=ROOT / "scoring/static/scoring/pad"))


def test_an_ending_with_a_called_partner_says_who_went_out(client, db):
    rules = resolve_rules("call-partner", {"target": 20, "going_out": "bidder_first"})
    on_server, snapshots = [], []
    for totals, _ in ENDINGS:
        game = start_game(rules, [[name] for name in "ABCDE"], rules_name="Pitch")
        phone = Phone(game, "phone")
        phone.send({"adjust": totals})
        phone.send({"bidder": "A", "partner": "B", "bid": 6, "taken": [7, 3]})
        on_server.append(verdict(ledger_of(game).sheet)[1])
        snapshots.append(client.get(f"/g/{game.pk}/pad/state/").json())

    on_phone = in_the_pad("snapshot => words.whyWon(sheetOf({snapshot, outbox: []}))", snapshots)

    assert on_server == on_phone == [why for _, why in ENDINGS]


@pytest.mark.parametrize(
    ("options", "bid", "why"),
    [
        ({"lose_on_sets": 1}, 3, "Being set once loses the game."),
        (
            {"going_out": "high_score_then_bidder"},
            2,
            "The totals are level, so the side that made the bid goes out.",
        ),
    ],
)
def test_an_ending_that_an_older_pad_would_miss(client, db, options, bid, why):
    game = start_game(resolve_rules("four-point", options), [["A"], ["B"]], rules_name="Pitch")
    phone = Phone(game, "phone")
    phone.send({"adjust": [9, 9]})
    phone.send({"bidder": "A", "bid": bid, "taken": [2, 2]})
    client.get(game.get_scoring_url())

    snapshot = client.get(f"/g/{game.pk}/pad/state/").json()

    assert snapshot["access"] == "none"
    assert snapshot["access_since_1_3"] != "none"
    assert verdict(ledger_of(game).sheet)[1] == why
    assert in_the_pad("snapshot => words.whyWon(sheetOf({snapshot, outbox: []}))", [snapshot]) == [
        why
    ]


def test_only_partners_go_by_their_first_names():
    tables = [
        [["Los Amigos"], ["Card Sharks"]],
        [["Ann & Cal"], ["Bea & Dov"]],
        [["Ann Lee", "Aunt May"], ["Bea Ray", "Dov Oz"]],
    ]

    assert in_the_pad("sides => words.sideNames({sides})", tables) == [
        ["Los Amigos", "Card Sharks"],
        ["Ann & Cal", "Bea & Dov"],
        ["Ann & Aunt May", "Bea & Dov"],
    ]
