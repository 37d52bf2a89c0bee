"""A game's records in order, and the sheets that they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from uuid import UUID, uuid4

from scoring.engine import Line
from scoring.lines import Correction, SentLine, Undo
from scoring.models import Hand
from scoring.sheets import Sheet

State = Hand.State


@dataclass(frozen=True)
class Record:
    line_id: UUID
    after: UUID | None
    line: SentLine
    by: str
    state: str = State.APPLIED
    same_as: UUID | None = None
    """The line that stands in for it. On a held line, the held line that it waits behind."""


class Ledger:
    """A working copy of a game's records. Whoever changes it saves what it adds to `records`."""

    def __init__(self, blank: Sheet, records: Iterable[Record] = ()) -> None:
        self.records: list[Record] = []
        self.blank = self.sheet = blank
        self.last: UUID | None = None
        # Each line's first record. A line is also in either `held` or `settled`.
        self.received: dict[UUID, Record] = {}
        self.held: dict[UUID, Record] = {}
        self.settled: dict[UUID, Record] = {}
        # Lines that were added although the sheet had another in their place.
        self.extra: set[UUID] = set()
        # The sheet that a sender had after each line that is on the sheet or stands for one.
        self._views: dict[UUID | None, Sheet] = {None: blank}
        for record in records:
            self.add(record)

    @property
    def sheet_version(self) -> int:
        """Rises with each change to the sheet, and not when a line is only held."""
        return sum(record.state == State.APPLIED for record in self.records)

    def write(self, line: SentLine, by: str) -> None:
        """Add a line of the server's own at the end of the sheet."""
        self.apply(Record(uuid4(), self.last, line, by))

    def write_for(self, record: Record, line: SentLine) -> None:
        """Write `line` in place of a record that was sent from an older sheet.

        Applying the record itself would make its sender's next line seem to follow hands that
        the sender has never seen.
        """
        self.write(line, record.by)
        same_as = self.last if isinstance(line, Line) else None
        self.add(replace(record, state=State.TWIN, same_as=same_as))

    def apply(self, record: Record) -> None:
        """Put the record's line on the sheet, or raise a `Refusal`."""
        line = self.translate(record.line)
        sheet = self.sheet.write(record.line_id, line)
        self.add(replace(record, line=line, state=State.APPLIED, same_as=None), sheet)

    def add(self, record: Record, sheet: Sheet | None = None) -> None:
        """Append a record whose state is decided. `sheet` is its result, if already known."""
        line_id = record.line_id
        self.records.append(record)
        self.received.setdefault(line_id, record)
        if record.state == State.HELD:
            self.held[line_id] = record
            return
        was_held = self.held.pop(line_id, None)
        if record.state == State.APPLIED:
            seen = was_held and isinstance(record.line, Line) and self.seen_after(record.after)
            if seen and self.next_after(seen):
                self.extra.add(line_id)
            if isinstance(record.line, Correction) and record.line.before:
                self.extra.add(record.line.target)
            self.sheet = self._views[line_id] = sheet or self.sheet.copy_in(line_id, record.line)
            self.last = line_id
        elif record.same_as and not isinstance(record.line, Undo | Correction):
            self._views[line_id] = self.sheet.up_to(record.same_as)
        self.settled[line_id] = record

    def id_on_sheet(self, line_id: UUID) -> UUID:
        """The id that a line is known by on the sheet, if it is known by another."""
        record = self.settled.get(line_id)
        return (record and record.same_as) or line_id

    def translate(self, line: SentLine) -> SentLine:
        """The line, with its target named as the sheet names it."""
        if isinstance(line, Undo | Correction):
            return replace(line, target=self.id_on_sheet(line.target))
        return line

    def seen_after(self, after: UUID | None) -> Sheet | None:
        """The sheet that whoever wrote after this line was looking at. None if the line is held."""
        passed, anchor = self._trail(after)
        view = self._views.get(anchor)
        for record in reversed(passed):
            # The sender's sheet lacked a line that it undid, even if the undo was dropped.
            if view and (record.state == State.TWIN or isinstance(record.line, Undo)):
                view = view.copy_in(record.line_id, self.translate(record.line))
        return view

    def next_after(self, seen: Sheet) -> UUID | None:
        """The line that the sheet has where someone looking at `seen` would write the next."""
        before, now = seen.ids, self.sheet.ids
        known = {*before, *self.extra}
        unseen = [line_id for line_id in now if line_id not in known]
        # Where the sender's last lines were undone, the first unseen ones took their places.
        replaced = next((n for n, i in enumerate(reversed(before)) if i in now), len(before))
        return unseen[replaced] if replaced < len(unseen) else None

    def held_before(self, record: Record) -> UUID | None:
        """The held line that this one follows."""
        anchor = self._trail(record.after)[1]
        return anchor if anchor in self.held else None

    def _trail(self, line_id: UUID | None) -> tuple[list[Record], UUID | None]:
        """Step back over lines that took no place on the sheet. Give them, and the one before."""
        passed: list[Record] = []
        # Bounded, since ids are the sender's and could form a ring.
        while line_id and line_id not in self._views and len(passed) < len(self.records):
            if (record := self.settled.get(line_id)) is None:
                break
            passed.append(record)
            line_id = record.after
        return passed, line_id
