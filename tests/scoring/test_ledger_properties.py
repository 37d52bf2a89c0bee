"""Two phones score one game while their signal comes and goes, in any order of events."""

from collections import deque
from contextlib import suppress
from itertools import count
from random import Random
from uuid import UUID

from scoring.engine import Adjustment, Refusal, Scoreboard, resolve_rules
from scoring.ledger import Ledger, Receipt, Record, first_clash, receive, settle
from scoring.lines import Correction, Undo
from scoring.sheets import Sheet

BLANK = Sheet(
    Scoreboard.start(resolve_rules("four-point", {"target": None}), [["A"], ["B"]]), (0, 1)
)
HANDS = 6


def hand(number, *, wrong=False):
    return Adjustment(adjust=(number, int(wrong)))


class Phone:
    """Keeps an outbox as the pad does, and looks at the server only when that is empty."""

    def __init__(self, ledger, chance, ids, slips):
        self.ledger, self.chance, self.ids, self.slips = ledger, chance, ids, slips
        self.sheet, self.last, self.outbox, self.written = BLANK, None, deque(), []

    def write(self, line):
        record = Record(UUID(int=next(self.ids)), self.last, line, "A phone")
        self.sheet, self.last = self.sheet.write(record.line_id, line), record.line_id
        self.outbox.append(record)
        self.written.append(record)

    def enter(self):
        number = len(self.sheet.lines) + 1
        if number > HANDS:
            return
        if self.chance.random() < self.slips:
            self.write(hand(number, wrong=True))
            mend = self.chance.choice([None, Undo(self.last), Correction(self.last, hand(number))])
            if mend:
                self.write(mend)
        else:
            self.write(hand(number))

    def send(self):
        if not self.outbox:
            self.sheet, self.last = self.ledger.sheet, self.ledger.last
            return
        assert receive(self.ledger, self.outbox[0]) is not Receipt.ID_REUSED
        if self.chance.random() < 0.7:  # Otherwise the answer is lost.
            self.outbox.popleft()


def play(seed, slips):
    chance, ids, ledger = Random(seed), count(1), Ledger(BLANK)
    phones = [Phone(ledger, chance, ids, slips) for _ in range(2)]
    while any(phone.outbox for phone in phones) or len(ledger.sheet.lines) < HANDS:
        phone = chance.choice(phones)
        chance.choice([phone.enter, phone.send])()
        if (clash := first_clash(ledger)) and chance.random() < 0.3:
            with suppress(Refusal):
                settle(ledger, clash, chance.choice(clash.choices), "A person")
    return ledger, phones


def test_phones_that_agree_leave_each_hand_on_the_sheet_once():
    for seed in range(200):
        ledger, _ = play(seed, slips=0)

        assert [line for _, line in ledger.sheet.lines] == [hand(n + 1) for n in range(HANDS)]
        assert not ledger.held


def test_whatever_phones_get_wrong_every_line_is_kept_and_can_be_settled():
    for seed in range(300):
        ledger, phones = play(seed, slips=0.3)
        while clash := first_clash(ledger):
            settle(ledger, clash, clash.choices[0], "A person")

        kept = {record.line_id for record in ledger.records}
        assert {record.line_id for phone in phones for record in phone.written} <= kept
        assert Ledger(BLANK, ledger.records).sheet.lines == ledger.sheet.lines
        settled = [record.line_id for record in ledger.records if record.state != "held"]
        assert sorted(settled) == sorted(kept)
