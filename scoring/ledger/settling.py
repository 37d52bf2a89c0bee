"""The choices that a person has about held lines, and what each does."""

from dataclasses import dataclass, replace
from enum import StrEnum
from uuid import UUID, uuid4

from scoring.engine import Line, Refusal
from scoring.ledger.comparing import is_same_kind, rivals_of
from scoring.ledger.holding import amended, close, run_from
from scoring.ledger.placing import retry
from scoring.ledger.state import Ledger, Record, State
from scoring.lines import Correction, Final, SentLine, Undo
from scoring.sheets import Sheet


class Choice(StrEnum):
    SHEET = "sheet"
    HELD = "held"
    EARLIER = "earlier"
    BOTH = "both"


@dataclass(frozen=True)
class Clash:
    """A held line, those that go with it, and the sheet's lines that it may be."""

    run: tuple[Record, ...]
    version: SentLine
    """The first line of the run, after any corrections that its sender has made to it."""
    rivals: tuple[UUID, ...]
    place: UUID | None
    """The line that it goes before, if it is none of the rivals and came earlier."""
    choices: tuple[Choice, ...]

    @property
    def rival(self) -> UUID | None:
        """The line that the choices act on."""
        return next(iter(self.rivals), None)


def first_clash(ledger: Ledger, through: UUID | None = None) -> Clash | None:
    """The oldest thing that a person has to settle, with the choices that can be carried out.

    `through` is the last line that the person was shown. Any that came since are left out.
    """
    first = next(iter(ledger.held.values()), None)
    if first is None:
        return None
    run, version, rivals = run_from(ledger, first), amended(ledger, first), rivals_of(ledger, first)
    place = None
    if rivals and isinstance(version, Line):
        sheet, rival, seen = ledger.sheet, rivals[0], ledger.seen_after(first.after)
        place = (seen and ledger.next_after(seen)) or min(rivals, key=sheet.ids.index)
        may_replace = is_same_kind(sheet.line(rival), version)
        possible = {
            Choice.HELD: may_replace and _fits(sheet, Correction(rival, version)),
            Choice.EARLIER: _fits(sheet, Correction(first.line_id, version, before=place)),
            Choice.BOTH: _fits(sheet, first.line),
        }
    else:
        if isinstance(first.line, Undo | Correction):
            # Hands that only wait behind a change are not dropped with it.
            run = (first, *(record for record in run[1:] if not record.same_as))
        shown = next((n for n, record in enumerate(run, 1) if record.line_id == through), len(run))
        run = run[:shown]
        possible = {Choice.HELD: _first_that_fits(ledger, run) is not None}
    choices = (Choice.SHEET, *(choice for choice in possible if possible[choice]))
    return Clash(run, version, tuple(rivals), place, choices)


def settle(ledger: Ledger, clash: Clash, choice: Choice, by: str) -> None:
    """Do as a person chose, then retry the lines that were waiting."""
    first = clash.run[0]
    if choice is Choice.BOTH:
        ledger.apply(first)
    elif choice is Choice.EARLIER and isinstance(clash.version, Line):
        ledger.write(Correction(first.line_id, clash.version, before=clash.place), first.by)
        close(ledger, replace(first, by=by), State.TWIN, first.line_id)
    elif clash.rival and isinstance(clash.version, Line):
        if choice is Choice.HELD:
            ledger.write(Correction(clash.rival, clash.version), by)
        state = State.TWIN if choice is Choice.HELD else State.DROPPED
        close(ledger, replace(first, by=by), state, clash.rival)
    elif choice is Choice.SHEET:
        for record in clash.run:
            ledger.add(replace(record, state=State.DROPPED, same_as=None, by=by))
    elif chosen := _first_that_fits(ledger, clash.run):
        _force(ledger, chosen, by, is_first=chosen is first)
    retry(ledger, clash.run)


def _first_that_fits(ledger: Ledger, run: tuple[Record, ...]) -> Record | None:
    """Lines before it that are illegal now may fit once it is written."""
    return next((record for record in run if _fits(ledger.sheet, _forced(ledger, record))), None)


def _force(ledger: Ledger, record: Record, by: str, *, is_first: bool) -> None:
    line = _forced(ledger, record)
    if final := _final_in_the_way(ledger.sheet, line):
        ledger.write(Undo(final), by)
        if is_first and rivals_of(ledger, record):
            return  # The hands under the final score have one in its place, so ask again.
    if isinstance(record.line, Undo | Correction):
        ledger.write_for(record, line)
    else:
        ledger.apply(record)


def _forced(ledger: Ledger, record: Record) -> SentLine:
    """What to write for a held line that a person wants on the sheet, whatever has changed."""
    line = ledger.translate(record.line)
    if not isinstance(line, Correction) or line.target in ledger.held:
        return line
    if line.target in ledger.sheet.places:
        return replace(line, was=line.was or line.target)  # Puts it back if it was removed.
    return line.line  # The line that it corrects never reached the sheet.


def _final_in_the_way(sheet: Sheet, line: SentLine) -> UUID | None:
    final = sheet.final and sheet.final[0]
    replaces = isinstance(line, Final) or (isinstance(line, Undo) and line.target == final)
    return None if replaces else final


def _fits(sheet: Sheet, line: SentLine) -> bool:
    if _final_in_the_way(sheet, line):
        sheet = replace(sheet, final=None)
    try:
        sheet.write(uuid4(), line)
    except Refusal:
        return False
    return True
