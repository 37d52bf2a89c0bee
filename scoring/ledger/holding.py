"""How held lines depend on one another."""

from dataclasses import replace
from uuid import UUID

from scoring.engine import Line
from scoring.ledger.state import Ledger, Record, State
from scoring.lines import Correction, SentLine, Undo


def run_from(ledger: Ledger, first: Record) -> tuple[Record, ...]:
    """A held line, and the held lines that follow it."""
    run = {first.line_id: first}
    for record in ledger.held.values():
        if ledger.held_before(record) in run:
            run[record.line_id] = record
    return tuple(run.values())


def hand_ahead_of(ledger: Ledger, record: Record) -> UUID | None:
    """A hand that was held before this one came. Undos and corrections do not queue."""
    if isinstance(record.line, Line):
        for other in ledger.held.values():
            if other.line_id == record.line_id:
                break
            if isinstance(other.line, Line):
                return other.line_id
    return None


def amendments(ledger: Ledger, record: Record) -> list[Record]:
    """The held corrections and undos that a held line's sender has made to it."""
    changes = [
        other
        for other in ledger.held.values()
        if isinstance(other.line, Undo | Correction) and other.line.target == record.line_id
    ]
    run = run_from(ledger, record) if changes else ()
    return [change for change in changes if change in run]


def amended(ledger: Ledger, record: Record) -> SentLine:
    """The line as its sender last corrected it."""
    lines = [r.line.line for r in amendments(ledger, record) if isinstance(r.line, Correction)]
    return lines[-1] if lines else record.line


def close(ledger: Ledger, record: Record, state: str, same_as: UUID | None = None) -> None:
    """Settle a line that takes no place of its own, and its amendments with it."""
    changes = amendments(ledger, record)
    ledger.add(replace(record, state=state, same_as=same_as))
    for change in changes:
        # The undo of a twin is still to be carried out, on the line that stands in for it.
        if state != State.TWIN or isinstance(change.line, Correction):
            ledger.add(replace(change, state=state, same_as=None))
