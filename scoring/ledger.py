"""Decides what becomes of each line sent to a game, so that none is lost or doubled.

A line names the line it follows, which tells what sheet its sender was looking at. It is applied
if the sheet has not grown since, is a twin if the sheet already says the same, and is otherwise
held for a person to settle. docs/sync.md has the whole protocol.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from uuid import UUID, uuid4

from scoring.engine import Code, Line, Refusal, TimeCalled
from scoring.lines import Correction, Final, SentLine, Undo, agree
from scoring.models import Hand
from scoring.sheets import Sheet

State = Hand.State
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


class Choice(StrEnum):
    SHEET = "sheet"
    HELD = "held"
    BOTH = "both"


@dataclass(frozen=True)
class Record:
    line_id: UUID
    after: UUID | None
    line: SentLine
    by: str
    state: str = State.APPLIED
    same_as: UUID | None = None


@dataclass(frozen=True)
class Clash:
    """A held line, all that follow it, and the line in its place on the sheet, if there is one."""

    run: tuple[Record, ...]
    rival: UUID | None
    choices: tuple[Choice, ...]


class Ledger:
    """A working copy of a game's records. Whoever changes it saves what it adds to `records`."""

    def __init__(self, blank: Sheet, records: Iterable[Record] = ()) -> None:
        self.records: list[Record] = []
        self.blank = self.sheet = blank
        self.last: UUID | None = None
        self.held: dict[UUID, Record] = {}
        self._settled: dict[UUID, Record] = {}
        self._sheet_after: dict[UUID | None, Sheet] = {None: blank}
        self._applied_after: dict[UUID | None, Record] = {}
        for record in records:
            self._add(record)

    def offer(self, record: Record, *, late: bool = False) -> Receipt:
        """Take a line. A late one is never applied, unless it bears out a final score."""
        if settled := self._settled.get(record.line_id):
            if self._translate(settled.line) != self._translate(record.line):
                return Receipt.ID_REUSED
            return Receipt.DROPPED if settled.state == State.DROPPED else Receipt.REPEATED
        if self.held.get(record.line_id, record).line != record.line:
            return Receipt.ID_REUSED
        if len(self.records) >= MOST_RECORDS:
            raise Refusal(Code.MALFORMED, "This game has had too many changes to take another.")
        return self._place(record, late=late) or self._withdraw(record) or self._hold(record)

    def write(self, line: SentLine, by: str) -> None:
        """Add a line of the server's own at the end of the sheet."""
        self._apply(Record(uuid4(), self.last, line, by))

    def write_final(self, slip: Final, by: str) -> None:
        """Put a slip in place of the sheet, unless the sheet's hands already say the same."""
        if self.sheet.write(uuid4(), slip).result != self.sheet.result:
            self.write(slip, by)
            self._attach_to_final()

    def clash(self) -> Clash | None:
        """The oldest thing that a person has to settle."""
        first = next(iter(self.held.values()), None)
        if first is None:
            return None
        rival = None if self.sheet.final else self._rival(first)
        if rival is None or not isinstance(first.line, Line):
            return Clash(self._run_from(first), None, (Choice.SHEET, Choice.HELD))
        room_for_both = rival == self.sheet.ids[-1] and not self.sheet.outcome
        return Clash(self._run_from(first), rival, tuple(Choice)[: 3 if room_for_both else 2])

    def settle(self, clash: Clash, choice: Choice, by: str) -> None:
        """Do as a person chose, then give the lines that follow their turn."""
        first = clash.run[0]
        if choice is Choice.SHEET:
            for record in clash.run if clash.rival is None else [first]:
                self._add(replace(record, state=State.DROPPED, same_as=clash.rival, by=by))
        elif choice is Choice.HELD and clash.rival and isinstance(first.line, Line):
            self.write(Correction(clash.rival, first.line), by)
            self._add(replace(first, state=State.TWIN, same_as=clash.rival, by=by))
        elif self.sheet.final and not isinstance(first.line, Final | Undo):
            self.write(Undo(self.sheet.final[0]), by)
        elif isinstance(first.line, Correction):
            self._correct_in_passing(first)
        else:
            self._apply(first)
        for record in clash.run:
            if record.line_id in self.held:
                self._place_if_legal(record)

    def _place(self, record: Record, *, late: bool = False) -> Receipt | None:
        """Apply the line or find its twin, if either can be done without asking anyone."""
        anchor = self._resolve(record.after)
        if anchor not in self._sheet_after:
            return None
        line, seen, now = self._translate(record.line), self._sheet_after[anchor], self.sheet
        if twin := self._twin(record, line, anchor):
            self._add(replace(record, state=State.TWIN, same_as=twin))
            return Receipt.REPEATED
        if late:
            return None
        if anchor == self.last:
            self._apply(record)
            return Receipt.ADDED
        if isinstance(line, Correction | Undo) and seen.line(line.target) != now.line(line.target):
            return None
        try:
            if isinstance(line, Correction):
                self._correct_in_passing(record)
            elif seen.ids == now.ids:
                self._apply(record)
            else:
                return None
        except Refusal:
            return None  # It may have been legal on the sheet that its sender saw.
        return Receipt.ADDED

    def _place_if_legal(self, record: Record) -> bool:
        try:
            return self._place(record) is not None
        except Refusal:
            return False

    def _twin(self, record: Record, line: SentLine, anchor: UUID | None) -> UUID | None:
        """The applied line that makes this one needless."""
        rules, sides = self.sheet.start.rules, len(self.sheet.totals)
        following = self._applied_after.get(anchor)
        if following and agree(following.line, line, rules, sides):
            return following.line_id
        if isinstance(line, Correction) and self.sheet.line(line.target) == line.line:
            return anchor
        rival = self._rival(record)
        written = self.sheet.line(rival) if rival else None
        return rival if written and agree(written, line, rules, sides) else None

    def _rival(self, record: Record) -> UUID | None:
        """The line that the sheet has where the sender meant this one to go."""
        seen = self._sheet_after.get(self._resolve(record.after))
        if seen is None:
            return None
        before, now = seen.ids, self.sheet.ids
        return now[len(before)] if len(now) > len(before) and now[: len(before)] == before else None

    def _correct_in_passing(self, record: Record) -> None:
        # The sender's next line must not seem to follow hands that the sender has never seen.
        self.write(self._translate(record.line), record.by)
        self._add(replace(record, state=State.TWIN, same_as=self._resolve(record.after)))

    def _withdraw(self, record: Record) -> Receipt | None:
        """A held line that its own phone undid leaves nothing to settle."""
        if record.after not in self.held or record.line != Undo(record.after):
            return None
        self._add(replace(self.held[record.after], state=State.WITHDRAWN))
        self._add(replace(record, state=State.WITHDRAWN))
        return Receipt.REPEATED

    def _hold(self, record: Record) -> Receipt:
        if record.line_id not in self.held:
            if sum(earlier.state == State.HELD for earlier in self.records) >= MOST_HELD:
                return Receipt.TOO_MANY_HELD
            self._add(replace(record, state=State.HELD))
            self._attach_to_final()
        return Receipt.HELD if record.line_id in self.held else Receipt.ADDED

    def _attach_to_final(self) -> None:
        """Put held hands in the place of a final score, if they come to the same result."""
        if not (self.sheet.final and self.held):
            return
        final_id, slip = self.sheet.final
        by = next(iter(self.held.values())).by
        trial = Ledger(self.blank, self.records)
        trial.write(Undo(final_id), by)
        for record in self.held.values():
            trial._place_if_legal(record)
        if slip.time and not trial.sheet.outcome:
            trial.write(TimeCalled(time=True), by)
        if len(trial.held) < len(self.held) and trial.sheet.result == self.sheet.result:
            for record in trial.records[len(self.records) :]:
                self._add(record)

    def _run_from(self, first: Record) -> tuple[Record, ...]:
        run = {first.line_id: first}
        for record in self.held.values():
            if self._resolve(record.after) in run:
                run[record.line_id] = record
        return tuple(run.values())

    def _resolve(self, line_id: UUID | None) -> UUID | None:
        """The id that a line is known by on the sheet, if it is known by another."""
        for _ in self.records:  # Bounded, since ids are the sender's and could form a ring.
            record = self._settled.get(line_id) if line_id else None
            if record and record.state == State.WITHDRAWN:
                line_id = record.after
            else:
                return (record and record.same_as) or line_id
        return line_id

    def _translate(self, line: SentLine) -> SentLine:
        if isinstance(line, Undo | Correction):
            twin = self._settled.get(line.target)
            return replace(line, target=(twin and twin.same_as) or line.target)
        return line

    def _apply(self, record: Record) -> None:
        line = self._translate(record.line)
        sheet = self.sheet.write(record.line_id, line)
        self._add(replace(record, line=line, state=State.APPLIED), sheet)

    def _add(self, record: Record, sheet: Sheet | None = None) -> None:
        self.records.append(record)
        if record.state == State.HELD:
            self.held[record.line_id] = record
            return
        self.held.pop(record.line_id, None)
        self._settled[record.line_id] = record
        if record.state == State.APPLIED:
            self.sheet = sheet or self.sheet.copy_in(record.line_id, record.line)
            self._sheet_after[record.line_id] = self.sheet
            self._applied_after[self.last] = record
            self.last = record.line_id
