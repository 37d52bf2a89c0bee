"""Takes a line from its sender, and says what became of it."""

from dataclasses import replace
from enum import StrEnum

from scoring.engine import Code, Line, Refusal
from scoring.ledger.comparing import is_current
from scoring.ledger.holding import amendments, close, hand_ahead_of
from scoring.ledger.placing import place, replace_final, retry
from scoring.ledger.state import Ledger, Record, State
from scoring.lines import Correction, Undo

MOST_RECORDS = 3000
MOST_HELD = 600


class Receipt(StrEnum):
    ADDED = "added"
    REPEATED = "repeated"
    HELD = "held"
    DROPPED = "dropped"
    ID_REUSED = "id_reused"
    TOO_MANY_HELD = "too_many_held"


CONFLICTS = {
    Receipt.HELD: "The sheet has changed or closed, so this line is kept for someone to settle.",
    Receipt.DROPPED: "This line was held, and someone chose the sheet's version.",
    Receipt.ID_REUSED: "A different line was already sent with this id.",
    Receipt.TOO_MANY_HELD: "This line does not fit the sheet, and no more can be kept.",
}


def receive(ledger: Ledger, record: Record, *, late: bool = False, queued: bool = False) -> Receipt:
    """Take a line. A late one is never applied, unless it matches a final score.

    A queued one may have others behind it, so it is held and not refused if it is illegal. It
    also waits for any hands that are held already.
    """
    first = ledger.received.get(record.line_id, record)
    if ledger.translate(first.line) != ledger.translate(record.line):
        return Receipt.ID_REUSED
    if record.line_id in ledger.settled:
        return _receipt_of_settled(ledger, record)
    if len(ledger.records) >= MOST_RECORDS:
        raise Refusal("This game has had too many changes to take another.", code=Code.MALFORMED)
    if record.after == ledger.last and isinstance(record.line, Line) and not (late or queued):
        ledger.apply(record)
        return Receipt.ADDED
    ahead = hand_ahead_of(ledger, record) if queued else None
    try:
        if state := place(ledger, record, may_apply=not (late or ahead)):
            return Receipt.ADDED if state == State.APPLIED else Receipt.REPEATED
    except Refusal:
        # It may have been legal on the sheet that its sender saw.
        if not queued and is_current(ledger, record):
            raise
    waits_for = None if late else ledger.held_before(record) or ahead
    return _hold(ledger, replace(record, state=State.HELD, same_as=waits_for), late=late)


def _hold(ledger: Ledger, record: Record, *, late: bool) -> Receipt:
    if record.line_id in ledger.held:
        return Receipt.HELD
    if sum(earlier.state == State.HELD for earlier in ledger.records) >= MOST_HELD:
        return Receipt.TOO_MANY_HELD
    ledger.add(record)
    line = record.line
    if not (isinstance(line, Undo | Correction) and line.target in ledger.held):
        replace_final(ledger)
        return Receipt.HELD if record.line_id in ledger.held else Receipt.ADDED
    # A sender that undoes or corrects its own held line may leave nothing to settle.
    target = ledger.held[line.target]
    if isinstance(line, Undo) and record in amendments(ledger, target):
        close(ledger, target, State.WITHDRAWN)
    if not late:
        retry(ledger, [target])
    replace_final(ledger)
    return Receipt.HELD if record.line_id in ledger.held else _receipt_of_settled(ledger, record)


def _receipt_of_settled(ledger: Ledger, record: Record) -> Receipt:
    is_dropped = ledger.settled[record.line_id].state == State.DROPPED
    return Receipt.DROPPED if is_dropped else Receipt.REPEATED
