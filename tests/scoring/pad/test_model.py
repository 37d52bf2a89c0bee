"""Two careless scorers on a bad network, against a model of what they did and were shown.

`PAD_SEEDS=500` plays more games. The model tells which deal a line is about without asking the
ledger: by bidder, bid and trump, or by a penalty's note. A plain game never repeats a bidder and
bid. A varied one has only two, and also has penalties and typed final scores.
"""

import json
import os
import re
from collections import Counter
from functools import partial
from random import Random

import pytest

from scoring.actors import Actor
from scoring.engine import resolve_rules
from scoring.engine.cards import SYMBOLS
from scoring.lines import line_json
from scoring.records import ledger_of
from scoring.services import record_final, start_game
from tests.scoring.conftest import SIDES
from tests.scoring.pad.phones import NAMES, POINTS, agreed_sheet, essence, hand

QUICK, SEEDS, DEALS = 3, int(os.environ.get("PAD_SEEDS", "9")), 7
FOUND_FAULTS = {"plain": {6, 24, 33, 40}, "varied": set()}
PENALTIES = ("Renege", "Misdeal")
TRUMPS = {symbol: suit for suit, symbol in SYMBOLS.items()}


def deal_of(line):
    return line.get("note") or (NAMES[line["bidder"]], line["bid"], line.get("trump"))


def deals_in(*versions):
    text = str([version["lines"] for version in versions])
    found = re.findall(rf"({'|'.join(PENALTIES)}):|(\w+) bid (\d)(?: in (.))?", text)
    return [note or (name, int(bid), TRUMPS.get(suit)) for note, name, bid, suit in found]


class Table:
    def __init__(self, phones, seed, *, varied):
        self.chance, self.phones, self.varied = Random(seed), phones, varied
        rules = resolve_rules("four-point", {"target": 11 if seed % 3 == 0 else None})
        self.game = start_game(rules, SIDES, rules_name="Four-point Pitch")
        self.offline, self.faults, self.busy = set(), 0.15, set()
        self.owed = {}  # Hands that were entered and are not yet accounted for, by id.
        self.saw = {}  # For each undo and correction, the hand as its scorer saw it.
        self.delivered = {}
        self.brought_back = set()  # Deals that a person has asked to have on the sheet again.
        self.asked = {}
        for phone in phones:
            phone.join(self.game).carry = partial(self.carry, phone)

    def play(self):
        deals = [(name, bid, None) for name in NAMES for bid in (2, 3, 4)]
        if self.varied:
            deals = [*((name, 2, suit) for name in NAMES[:2] for suit in SYMBOLS), *PENALTIES]
        for deal in self.chance.sample(deals, DEALS):
            line = self.version_of(deal)
            scorers = self.chance.sample(self.phones, self.chance.choice([1, 2, 2]))
            for phone in scorers:
                self.enter(phone, line if self.chance.random() < 0.8 else self.version_of(deal))
                for _ in range(self.chance.randrange(4)):
                    self.anything(self.chance.choice(self.phones))
            for phone in self.phones:
                phone.run("wait", 120)
        self.offline, self.faults = set(), 0
        for _ in range(100):
            if not [phone for phone in self.phones if phone.sync().screen["clash"]]:
                break
            self.settle(self.chance.choice(self.phones))
        agreed_sheet(*self.phones)
        assert not self.owed, "a hand never reached the server"

    def version_of(self, deal):
        if deal in PENALTIES:
            return {"adjust": [0, -self.chance.choice([1, 2, 2])], "note": deal}
        bidder, bid, trump = deal
        lost = self.chance.sample(POINTS, self.chance.choice([0, 0, 1, 2]))
        return essence(hand(bidder, bid, *lost) | {"trump": trump})

    # What people do.

    def anything(self, phone):
        acts = {self.sync: 8, self.settle: 3, self.correct: 2, self.undo: 2, self.remove: 0.5}
        acts |= {self.reload: 1, self.move: 1.5, self.type_final: 0.3 * self.varied}
        if phone not in self.busy:
            self.chance.choices(list(acts), list(acts.values()))[0](phone)

    def sync(self, phone):
        self.busy.add(phone)
        phone.sync()
        self.busy.remove(phone)

    def reload(self, phone):
        before = phone.sheet
        assert phone.reload(new_tab=self.chance.random() < 0.5).sheet == before

    def move(self, phone):
        self.offline ^= {phone}

    def type_final(self, phone):
        record_final(self.game, [11, 5], by=Actor.system("The desk"))

    def note(self, phone, act, saw=None):
        """Do something on a phone, and note the lines that it queues."""
        known = {parcel["id"] for parcel in phone.screen["outbox"]}
        before = {written["id"]: essence(written["line"]) for written in phone.screen["lines"]}
        act()
        for parcel in (parcel for parcel in phone.screen["outbox"] if parcel["id"] not in known):
            line = parcel["line"]
            if target := line.get("undo") or line.get("correct"):
                self.saw[parcel["id"]] = saw or before.get(target)
            else:
                self.owed[parcel["id"]] = essence(line)

    def enter(self, phone, line):
        if phone.screen["outcome"]:
            return
        phone.fill(line)
        if self.chance.random() < 0.3:
            self.sync(phone)
        if not any(label.startswith("Save") for label in phone.buttons):
            return  # The scorer sees that the sheet has moved on, and the taps are gone.
        queued = len(phone.screen["outbox"])
        self.note(phone, lambda: phone.save(line))
        answers = list({"It is a new hand", "It is another penalty"} & phone.buttons.keys())
        if not answers:
            assert len(phone.screen["outbox"]) == queued + 1
            return
        if deal_of(line) in map(deal_of, phone.sheet):
            answers = [label for label in phone.buttons if " same " in label]
            hands = [deal_of(written) for written in phone.sheet if "bid" in written]
            asked = re.search(r"Hand (\d+), from another phone", phone.text)
            if asked and hands[int(asked[1]) - 1] != deal_of(line):
                answers = ["Close"]
        self.note(phone, lambda: phone.press(self.chance.choice(answers)))
        phone.tap("clear")

    def correct(self, phone):
        if not phone.sheet or phone.screen["final"]:
            return
        number = self.chance.randrange(len(phone.sheet)) + 1
        old = phone.open_line(number).sheet[number - 1]
        if self.chance.random() < 0.5:
            self.busy.add(phone)
            other = next(other for other in self.phones if other is not phone)
            if other not in self.busy:
                self.correct(other)
                self.sync(other)
            self.busy.remove(phone)
            self.sync(phone)
        if not {"Cancel", "Save the penalty"} & phone.buttons.keys():
            return
        before = phone.sheet
        self.note(phone, lambda: phone.enter(self.version_of(deal_of(old))), old)
        if phone.sheet != before and self.chance.random() < 0.3:
            self.note(phone, lambda: phone.press("Undo"))
            assert phone.sheet == before

    def remove(self, phone):
        if phone.sheet and not phone.screen["final"]:
            target = self.chance.choice(phone.screen["lines"])["id"]
            before = phone.sheet
            self.note(phone, lambda: phone.tap("write", {"undo": target}))
            if self.chance.random() < 0.3:
                self.brought_back |= set(map(deal_of, before)) - set(map(deal_of, phone.sheet))
                self.note(phone, lambda: phone.press("Undo"))
                assert phone.sheet == before

    def undo(self, phone):
        if "Undo" not in phone.buttons:
            return
        before = phone.sheet
        self.note(phone, lambda: phone.press("Undo"))
        self.brought_back |= set(map(deal_of, phone.sheet)) - set(map(deal_of, before))
        if "Put it back" in phone.buttons and self.chance.random() < 0.5:
            self.brought_back |= set(map(deal_of, before)) - set(map(deal_of, phone.sheet))
            self.note(phone, lambda: phone.press("Put it back"))
            assert phone.sheet == before

    def settle(self, phone):
        """Answer truthfully: two versions of one deal are never called two hands."""
        if not (clash := phone.screen["clash"]):
            return
        choices = [option["choice"] for option in clash["options"]]
        held = deals_in(clash["versions"][-1])
        if "could not be added" in clash["title"]:
            wanted = ["sheet", "held", "held"]
            self.brought_back |= set(held)
        elif held == deals_in(clash["versions"][0]):
            wanted = ["sheet", "held"]
        elif held[0] in deals_in(*clash["versions"][:-1]):
            wanted = ["sheet"]
        else:
            wanted = ["both", "earlier", "held", "sheet"]
        self.asked[clash["id"]] = clash
        possible = [choice for choice in wanted if choice in choices]
        phone.tap("settle", self.chance.choice(possible or ["sheet"]))
        self.sync(phone)

    # What the network does, and what must hold after each request.

    def carry(self, phone, request, deliver):
        roll = self.chance.random()
        if phone in self.offline or roll < self.faults / 3:
            return None
        if request["method"] == "GET":
            answer = deliver()
        else:
            before = self.state()
            answer = deliver()
            assert answer["status"] in {200, 201, 409} or "Choose again" in answer["text"], answer
            print(self.phones.index(phone), request["body"], answer["status"])  # For a failure.
            self.check(json.loads(request["body"]), *before, *self.state())
        return None if roll < self.faults else answer

    def state(self):
        ledger = ledger_of(self.game)
        seating = ledger.sheet.start.seating
        lines = {str(i): essence(line_json(line, seating)) for i, line in ledger.sheet.lines}
        return lines, set(map(str, ledger.held))

    def check(self, body, before, was_held, after, held):
        choice, is_new = body.get("choice"), body["id"] not in self.delivered
        if not choice:
            self.delivered[body["id"]] = body["line"]
        decided = (was_held | ({body["id"]} if is_new else set())) - held
        changed = [deal_of(self.saw[i]) for i in decided if self.saw.get(i)]
        shown = self.asked[body["id"]]["versions"] if choice else None

        for line_id in decided & self.owed.keys():
            line = self.owed.pop(line_id)
            is_set_aside = choice == "sheet" and deal_of(line) in deals_in(shown[-1])
            is_kept = line in after.values() or deal_of(line) in changed
            assert is_kept or is_set_aside, "a hand is lost"

        for line_id, line in before.items():
            if after.get(line_id) != line:
                is_replaced = choice == "held" and deal_of(line) in deals_in(*shown[:-1])
                is_seen = line in [self.saw.get(i) for i in decided]
                is_chosen = choice == "held" and deal_of(line) in changed
                assert is_seen or is_replaced or is_chosen, "a hand was changed unseen"

        counts = Counter(map(deal_of, after.values()))
        doubled = {deal for deal in counts if counts[deal] > 1}
        assert doubled <= self.brought_back, "a hand is doubled"


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param(kind, seed, marks=() if seed < QUICK or seed in found else pytest.mark.soak)
        for kind, found in FOUND_FAULTS.items()
        for seed in sorted({*range(SEEDS), *found})
    ],
)
def test_every_hand_is_on_the_sheet_once_or_was_set_aside_by_a_person(handsets, db, kind, seed):
    Table(handsets, seed, varied=kind == "varied").play()
