"""A game laid out for a page: its sheet as it would look on paper, and its history."""

from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from uuid import UUID

from scoring import wording
from scoring.engine import Played
from scoring.engine.cards import SYMBOLS
from scoring.engine.wording import figure
from scoring.ledger import Ledger, State
from scoring.lines import Correction
from scoring.models import Game
from scoring.sheets import Sheet

_STATE_LABELS: dict[str, str] = {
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

    @property
    def is_red_trump(self) -> bool:
        return self.trump in (SYMBOLS["H"], SYMBOLS["D"])


@dataclass(frozen=True)
class Event:
    at: datetime
    by: str
    state: str
    text: str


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
            if isinstance(record.line, Correction) and sheet.line(record.line.target) is None:
                before = record.line.before
                how = f"Put before {wording.line_name(sheet, before)}" if before else "Put back"
                text = f"{how}: {wording.describe(record.line.line, sheet)}"
            sheet = sheet.copy_in(record.line_id, record.line)
            if isinstance(record.line, Played):
                text = f"{wording.line_name(sheet, record.line_id).capitalize()}: {text}"
        events.append(Event(hand.at, record.by, _STATE_LABELS[record.state], text))
    return events[::-1]
