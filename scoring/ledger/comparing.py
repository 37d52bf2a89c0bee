"""Compares the sheet that a line's sender saw with the sheet as it is now."""

from uuid import UUID

from scoring.engine import Adjustment, Line, Passed, Played, TimeCalled
from scoring.ledger.holding import amended
from scoring.ledger.state import Ledger, Record, State
from scoring.lines import Correction, SentLine, Undo, agree
from scoring.sheets import Sheet


def is_current(ledger: Ledger, record: Record) -> bool:
    seen, now = ledger.seen_after(record.after), ledger.sheet
    return seen is not None and (seen.lines, seen.final) == (now.lines, now.final)


def has_same_lines(ledger: Ledger, seen: Sheet) -> bool:
    """Whether no line has come or gone, apart from those that a person called different hands."""
    return set(seen.ids) <= set(ledger.sheet.ids) <= {*seen.ids, *ledger.extra}


def is_done(ledger: Ledger, change: Undo | Correction, seen: Sheet) -> bool:
    """Whether the sheet already is as this change would leave it."""
    sheet, target = ledger.sheet, change.target
    if isinstance(change, Undo):
        was_there = target in seen.ids or (change.was is not None and target in sheet.places)
        was_dropped = target in ledger.settled and ledger.settled[target].state == State.DROPPED
        return (was_there or was_dropped) and target not in sheet.ids
    if is_unchanged(ledger, change, seen):
        return seen is not sheet and sheet.line(target) == change.line
    return agrees(ledger, target, change.line)


def is_unchanged(ledger: Ledger, change: Undo | Correction, seen: Sheet) -> bool:
    """Whether the line to be changed still says what the sender saw it say."""
    sheet, target = ledger.sheet, change.target
    now = sheet.line(target)
    if change.was is None or (sheet.final and target == sheet.final[0]):
        return seen.line(target) == now
    if (source := ledger.settled.get(change.was)) is None:
        return False
    if isinstance(source.line, Undo):
        return now is None
    said = source.line.line if isinstance(source.line, Correction) else source.line
    return said == now if source.state == State.APPLIED else agrees(ledger, target, said)


def agrees(ledger: Ledger, line_id: UUID, line: SentLine) -> bool:
    """Whether the sheet's line `line_id` says the same as `line`."""
    sheet = ledger.sheet
    final = sheet.final[1] if sheet.final and sheet.final[0] == line_id else None
    written = final or sheet.line(line_id)
    return written is not None and agree(written, line, sheet.start.rules, len(sheet.start.sides))


def rivals_of(ledger: Ledger, record: Record) -> list[UUID]:
    """The sheet's lines that may be another scorer's version of this one, the likeliest first."""
    seen, sheet = ledger.seen_after(record.after), ledger.sheet
    if seen is None or sheet.final or not isinstance(record.line, Line):
        return []
    version, never_seen = amended(ledger, record), _never_seen(ledger, record)
    in_its_place = []
    if first := ledger.next_after(seen):
        later = [i for i in sheet.ids[sheet.ids.index(first) :] if i == first or i in never_seen]
        in_its_place = [next((i for i in later if is_same_kind(sheet.line(i), version)), first)]
    equal = [i for i in never_seen if agrees(ledger, i, version)]
    unseen = [*in_its_place, *equal, *never_seen]
    alike = [i for i in unseen if agrees(ledger, i, version) or _is_alike(sheet.line(i), version)]
    return list(dict.fromkeys([*alike, *in_its_place]))


def is_same_kind(one: SentLine | None, other: SentLine) -> bool:
    """Whether both are deals, both penalties or both calls of time."""
    return any(
        isinstance(one, kind) and isinstance(other, kind)
        for kind in (Played | Passed, Adjustment, TimeCalled)
    )


def _never_seen(ledger: Ledger, record: Record) -> list[UUID]:
    """The sheet's lines that are not the sender's, and came after it last had the sheet."""
    known: list[tuple[UUID, SentLine]] = []
    passed: set[UUID] = set()
    while record.after and record.after not in passed and record.after in ledger.settled:
        sent, settled = ledger.received[record.after], ledger.settled[record.after]
        # A line that is on the sheet may have been read there, unless its sender was waiting.
        if settled.state == State.APPLIED and (sent is settled or sent.by != record.by):
            break
        passed.add(sent.line_id)
        if isinstance(sent.line, Correction):
            known.append((ledger.id_on_sheet(sent.line.target), sent.line.line))
        else:
            known.append((ledger.id_on_sheet(sent.line_id), sent.line))
        record = sent
    known += (ledger.seen_after(record.after) or ledger.sheet).lines
    now = dict(ledger.sheet.lines)
    # A line that has since been corrected to another bid may have become another hand.
    same = {i for i, line in known if now.get(i) == line or _is_alike(now.get(i), line)}
    return [line_id for line_id in now if line_id not in same]


def _is_alike(one: SentLine | None, other: SentLine) -> bool:
    """Two hands with the same bid, or any two penalties, since a game has so few of those."""
    if isinstance(one, Played) and isinstance(other, Played):
        return (one.bidder, one.bid) == (other.bidder, other.bid)
    return isinstance(one, Adjustment) and isinstance(other, Adjustment)
