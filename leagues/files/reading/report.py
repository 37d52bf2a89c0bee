"""What an import does, row by row: shown as the preview, and compared before saving."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from leagues.files.reading.name_matching import Doubt
from leagues.files.reading.read import Reading


class Effect(StrEnum):
    ADDED = "added"
    FILLS = "fills"
    CHANGED = "changed"
    ALREADY = "already"
    # Saved only if the person accepts it.
    ODD = "odd"
    PROBLEM = "problem"


class Line(NamedTuple):
    row: int
    effect: Effect
    # What the row was read as, and what more there is to say of it.
    text: str
    remark: str = ""


@dataclass
class Report:
    reading: Reading
    lines: list[Line] = field(default_factory=list)
    new_players: list[str] = field(default_factory=list)
    new_entries: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Whether any result was given a date that the file did not have.
    undated: bool = False

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(line.effect for line in self.lines)
        return {effect.value: counted[effect] for effect in Effect}

    @property
    def changes(self) -> int:
        return sum(self.counts[effect] for effect in (Effect.ADDED, Effect.FILLS, Effect.CHANGED))

    @property
    def stoppers(self) -> list[Line]:
        return [line for line in self.lines if line.effect in {Effect.ODD, Effect.PROBLEM}]

    @property
    def objections(self) -> list[str]:
        """All that has to be settled before the file can be saved."""
        reading = self.reading
        if reading.layout.fault:
            return [reading.layout.fault]
        found = []
        if reading.rivals:
            sheets = ", ".join(f"“{name}”" for name in (reading.tab.name, *reading.rivals))
            found.append(f"Several sheets could be meant: {sheets}. Choose one.")
        if text := reading.contents.ambiguous_date:
            found.append(f"In “{text}” the day and month cannot be told apart. Say which is first.")
        if not self.lines:
            found.append("There is nothing to import under the headings.")
        return found + [f"Row {line.row}: {line.remark}" for line in self.stoppers]

    @property
    def digest(self) -> str:
        """Equal for two runs that would do the same thing."""
        digest = hashlib.sha256(repr((self.new_players, self.new_entries, self.notes)).encode())
        for line in self.lines:
            digest.update(f"{line.row}\0{line.effect}\0{line.text}\0{line.remark}\0".encode())
        return digest.hexdigest()
