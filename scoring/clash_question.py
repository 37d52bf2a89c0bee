"""A game's oldest clash, worded as a question for a person."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.text import capfirst

from scoring import wording
from scoring.engine import Line, Played
from scoring.engine.wording import counted
from scoring.ledger import Choice, Clash, Ledger, State, first_clash
from scoring.ledger.comparing import is_same_kind
from scoring.lines import Correction, Undo


@dataclass(frozen=True)
class Version:
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Option:
    choice: Choice
    label: str


@dataclass(frozen=True)
class Question:
    """A clash, put to a person."""

    id: UUID
    through: UUID
    """The last held line that it covers."""
    seen: int
    """The version of the sheet that it is about."""
    title: str
    versions: list[Version]
    options: list[Option]


_Wording = tuple[str, list[Version], dict[Choice, str]]


def clash_question(ledger: Ledger) -> Question | None:
    if (clash := first_clash(ledger)) is None:
        return None
    title, versions, labels = (_about_rivals if clash.rivals else _about_run)(ledger, clash)
    options = [Option(choice, labels[choice]) for choice in clash.choices]
    first, last = clash.run[0].line_id, clash.run[-1].line_id
    return Question(first, last, ledger.sheet_version, title, versions, options)


def _about_rivals(ledger: Ledger, clash: Clash) -> _Wording:
    """A held line, beside each of the sheet's lines that it may be."""
    sheet, by, (rival, *others) = ledger.sheet, clash.run[0].by, clash.rivals
    name = wording.line_name(sheet, rival)
    title, keep, use = f"Two versions of {name}", "Keep the sheet’s", f"Use {by}’s"
    both = "Two different hands" if isinstance(clash.version, Played) else "Keep both"
    if others:
        keep, use, both = "It is on the sheet already", f"Use {by}’s as {name}", "None of these"
    elif not is_same_kind(sheet.line(rival), clash.version):
        title, keep, both = f"A line from {by} is not on the sheet", "Leave it out", "Keep both"
    if waiting := sum(isinstance(record.line, Line) for record in ledger.held.values()) - 1:
        title += f", and {counted(waiting, 'later line')} waiting"
    versions = [
        _on_the_sheet(ledger, rival, "On the sheet"),
        *(_on_the_sheet(ledger, i, f"Or {wording.line_name(sheet, i)}") for i in others),
        Version(f"From {by}", [wording.describe(clash.version, sheet)]),
    ]
    labels = {
        Choice.SHEET: keep,
        Choice.HELD: use,
        Choice.EARLIER: f"{both}: {by}’s came before {wording.line_name(sheet, clash.place)}",
        Choice.BOTH: f"{both}: {by}’s came last",
    }
    return title, versions, labels


def _about_run(ledger: Ledger, clash: Clash) -> _Wording:
    """Held lines that are no version of anything on the sheet."""
    sheet, by = ledger.sheet, clash.run[0].by
    lines = [ledger.translate(record.line) for record in clash.run]
    targets = {line.target for line in lines if isinstance(line, Undo | Correction)}
    standing = "Final score" if sheet.outcome else "The score is"
    result = f"{standing} {wording.score_text(sheet.totals)}"
    if sheet.final and not sheet.score:
        result = wording.describe(sheet.final[1], sheet)
    versions = [
        Version("On the sheet", [result]),
        *(
            _on_the_sheet(ledger, i, capfirst(wording.line_name(sheet, i)))
            for i, _ in sheet.lines
            if i in targets
        ),
        Version(f"From {by}", [wording.describe(line, sheet) for line in lines]),
    ]
    labels = {Choice.SHEET: "Keep the sheet as it is", Choice.HELD: f"Use {by}’s lines"}
    return f"{counted(len(lines), 'line')} from {by} could not be added", versions, labels


def _on_the_sheet(ledger: Ledger, line_id: UUID, title: str) -> Version:
    """A line as it stands, under the name of whoever wrote it last."""
    authors = {
        record.line.target if isinstance(record.line, Correction) else record.line_id: record.by
        for record in ledger.records
        if record.state == State.APPLIED
    }
    text = wording.describe(dict(ledger.sheet.lines)[line_id], ledger.sheet)
    return Version(f"{title}, from {authors[line_id]}", [text])
