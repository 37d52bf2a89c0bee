"""A game laid out for a page: its sheet as it would look on paper, its history and its clash."""

from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from uuid import UUID

from scoring import wording
from scoring.engine import Played
from scoring.engine.cards import SYMBOLS
from scoring.engine.wording import counted, figure
from scoring.ledger import Choice, Ledger, Record, State
from scoring.models import Game
from scoring.sheets import Sheet

_FATES: dict[str, str] = {
    State.APPLIED: "",
    State.TWIN: "Already on the sheet",
    State.HELD: "Held",
    State.DROPPED: "Set aside",
    State.WITHDRAWN: "Taken back",
}


@dataclass(frozen=True)
class Cell:
    total: str
    change: str
    is_set: bool


@dataclass(frozen=True)
class PaperRow:
    """A line that no longer counts has no cells."""

    line_id: UUID
    number: int | None
    heading: str
    trump: str
    cells: list[Cell]


@dataclass(frozen=True)
class Event:
    at: datetime
    by: str
    fate: str
    text: str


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
    title: str
    versions: list[Version]
    options: list[Option]


def paper_rows(sheet: Sheet) -> list[PaperRow]:
    rows, hands = [], 0
    for (line_id, line), row in zip_longest(sheet.lines, sheet.rows):
        played = isinstance(line, Played)
        hands += played
        cells = [
            Cell(
                figure(total),
                wording.signed(row.change[side]) if row.change[side] else "",
                row.made is False and side in row.bidders,
            )
            for side, total in enumerate(row.totals if row else ())
        ]
        trump = SYMBOLS[line.trump] if isinstance(line, Played) and line.trump else ""
        heading = wording.heading(line, sheet.start.rules)
        rows.append(PaperRow(line_id, hands if played else None, heading, trump, cells))
    return rows


def history(game: Game, ledger: Ledger) -> list[Event]:
    """Who changed what, newest first. Prefetch `hands`, so that both were read at one moment."""
    events, sheet = [], ledger.blank
    for hand, record in zip(game.hands.all(), ledger.records, strict=True):
        text = wording.describe(record.line, sheet)
        if record.state == State.APPLIED:
            sheet = sheet.copy_in(record.line_id, record.line)
            if isinstance(record.line, Played):
                text = f"{wording.line_name(sheet, record.line_id).capitalize()}: {text}"
        events.append(Event(hand.at, record.by, _FATES[record.state], text))
    return events[::-1]


def question(ledger: Ledger) -> Question | None:
    if (clash := ledger.clash()) is None:
        return None
    sheet, first = ledger.sheet, clash.run[0]
    if clash.rival and (rival := sheet.line(clash.rival)):
        title = f"Two versions of {wording.line_name(sheet, clash.rival)}"
        author = next(record.by for record in ledger.records if record.line_id == clash.rival)
        versions = [
            Version(f"On the sheet, from {author}", [wording.describe(rival, sheet)]),
            _held_version(clash.run[:1], sheet),
        ]
        if waiting := len(clash.run) - 1:
            title += f", and {counted(waiting, 'later line')} waiting"
        labels = ["Keep the sheet’s", f"Use {first.by}’s", "They are two different hands"]
    else:
        title = f"{counted(len(clash.run), 'line')} from {first.by} could not be added"
        standing = "Final score" if sheet.outcome else "The score is"
        versions = [
            Version("On the sheet", [f"{standing} {wording.score_text(sheet.totals)}"]),
            _held_version(clash.run, sheet),
        ]
        labels = ["Keep the sheet as it is", f"Use {first.by}’s lines"]
    options = [Option(*pair) for pair in zip(clash.choices, labels, strict=False)]
    return Question(first.line_id, title, versions, options)


def _held_version(run: tuple[Record, ...], sheet: Sheet) -> Version:
    return Version(f"From {run[0].by}", [wording.describe(record.line, sheet) for record in run])
