"""Puts lines on the sheet where that needs no person's choice."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from uuid import uuid4

from scoring.engine import Refusal, TimeCalled
from scoring.ledger import comparing
from scoring.ledger.holding import amended, close, hand_ahead_of
from scoring.ledger.state import Ledger, Record, State
from scoring.lines import Correction, Final, Undo


def place(ledger: Ledger, record: Record, *, may_apply: bool = True) -> str | None:
    """Apply the line or find its twin, and say which. None if it can be neither."""
    seen = ledger.seen_after(record.after)
    if seen is None:
        return None
    line = ledger.translate(record.line)
    if isinstance(line, Undo | Correction):
        if comparing.is_done(ledger, line, seen):
            ledger.add(replace(record, state=State.TWIN, same_as=None))
            return State.TWIN
        corrects = isinstance(line, Correction) and line.target in ledger.sheet.ids
        is_clear = comparing.is_unchanged(ledger, line, seen) and (
            corrects or comparing.has_same_lines(ledger, seen)
        )
    else:
        twin = ledger.next_after(seen)
        if twin and comparing.agrees(ledger, twin, amended(ledger, record)):
            close(ledger, record, State.TWIN, twin)
            return State.TWIN
        has_same_lines = comparing.has_same_lines(ledger, seen)
        is_clear = has_same_lines and not comparing.rivals_of(ledger, record)
    if not (is_clear and may_apply):
        return None
    if isinstance(line, Undo | Correction) and not comparing.is_current(ledger, record):
        ledger.write_for(record, line)
    else:
        ledger.apply(record)
    return State.APPLIED


def retry(ledger: Ledger, run: Iterable[Record]) -> None:
    """Try these held lines again, and those that only waited, in the order that they came."""
    released = {record.line_id for record in run}
    for record in list(ledger.held.values()):
        if record.line_id in ledger.held and (record.same_as or record.line_id in released):
            with suppress(Refusal):
                place(ledger, record, may_apply=not hand_ahead_of(ledger, record))


def write_final(ledger: Ledger, slip: Final, by: str) -> None:
    """Put a slip in place of the sheet, unless the sheet's hands already say the same."""
    if ledger.sheet.write(uuid4(), slip).result != ledger.sheet.result:
        ledger.write(slip, by)
        replace_final(ledger)


def replace_final(ledger: Ledger) -> None:
    """Put held hands in the place of a final score, if they come to the same result."""
    if not (ledger.sheet.final and ledger.held):
        return
    final_id, slip = ledger.sheet.final
    by = next(iter(ledger.held.values())).by
    trial = Ledger(ledger.blank, ledger.records)
    trial.write(Undo(final_id), by)
    for record in ledger.held.values():
        with suppress(Refusal):
            if record.line_id in trial.held:
                place(trial, record)
    if slip.time and not trial.sheet.outcome:
        trial.write(TimeCalled(time=True), by)
    score, winners = trial.sheet.result
    agrees = (score if slip.final else (), winners) == ledger.sheet.result
    if len(trial.held) < len(ledger.held) and agrees:
        for record in trial.records[len(ledger.records) :]:
            ledger.add(record)
