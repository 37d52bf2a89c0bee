"""What an import does, row by row: shown as the preview, and compared before saving."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from leagues.files.reading.name_matching import Doubt
from leagues.files.reading.read import Reading
from leagues.files.reading.records import What
from leagues.models import Import
from scoring.engine.wording import counted


class Effect(StrEnum):
    ADDED = "added"
    FILLS = "fills"
    CHANGED = "changed"
    # These two are for a match to come.
    SCHEDULED = "scheduled"
    MOVED = "moved"
    ALREADY = "already"
    # Saved only if the person accepts it.
    ODD = "odd"
    PROBLEM = "problem"

    @property
    def is_change(self) -> bool:
        return self not in {Effect.ALREADY, Effect.ODD, Effect.PROBLEM}

    @property
    def blocks_saving(self) -> bool:
        return self in {Effect.ODD, Effect.PROBLEM}

    @property
    def label(self) -> str:
        return {"fills": "Filled in", "already": "Already there"}.get(self, self.capitalize())


class ReportLine(NamedTuple):
    row: int
    effect: Effect
    # What the row was read as, and what more there is to say of it.
    text: str
    remark: str = ""


@dataclass
class Report:
    reading: Reading
    lines: list[ReportLine] = field(default_factory=list)
    new_players: list[str] = field(default_factory=list)
    new_entries: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The results that an earlier version of the sheet had, and how many of them are removed.
    missing: list[str] = field(default_factory=list)
    removed: int = 0
    schedule_changes: str = ""
    # Whether a row differs from something that was decided here, such as a corrected score.
    has_conflicts: bool = False
    # Equal for two imports that would do the same thing.
    digest: str = ""
    # Whether any result was given a date that the file did not have.
    undated: bool = False
    # None after a dry run, an objection, or a file that had nothing new.
    saved: Import | None = None
    # Whether saving was refused because this is not the report that was previewed.
    differs: bool = False

    def __post_init__(self) -> None:
        contents = self.reading.contents
        self.lines += [ReportLine(row, Effect.PROBLEM, "", why) for row, why in contents.faults]
        self.notes += self.reading.notes

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    @property
    def counts(self) -> Counter[Effect]:
        return Counter(line.effect for line in self.lines)

    @property
    def changes(self) -> int:
        return self.removed + sum(n for effect, n in self.counts.items() if effect.is_change)

    @property
    def blocking(self) -> list[ReportLine]:
        return [line for line in self.lines if line.effect.blocks_saving]

    @property
    def objections(self) -> list[str]:
        """All that has to be settled before the file can be saved."""
        found = self.reading.objections
        if self.reading.layout.fault:
            return found
        if not self.lines and not found:
            found.append("There is nothing to import under the headings.")
        return found + [f"Row {line.row}: {line.remark}" for line in self.blocking]

    @property
    def summary(self) -> str:
        """As in "12 results added, 3 scheduled games filled in, 4 new players"."""
        counts, noun = self.counts, "row" if self.reading.contents.roster else "result"
        has_fixtures = any(r.what is What.FIXTURE for r in self.reading.contents.results)
        parts = (
            (counts[Effect.ADDED], noun, "added"),
            (counts[Effect.FILLS], "scheduled game", "filled in"),
            (counts[Effect.CHANGED], noun, "changed"),
            (self.removed, noun, "removed"),
            (counts[Effect.SCHEDULED], "match", "scheduled"),
            (counts[Effect.MOVED], "match", "moved"),
            (counts[Effect.ALREADY], "row" if has_fixtures else noun, "already there"),
            (len(self.new_players), "new player", ""),
        )
        said = (f"{counted(n, what)} {how}".strip() for n, what, how in parts if n)
        return ", ".join(said).replace("matchs", "matches")
