"""A row of results whose names are known, and how it reads in a preview."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from leagues.files.reading.name_matching import Cast
from leagues.files.reading.records import ResultRecord, Side, What

# The entries of one side.
SideKey = tuple[int, ...]


@dataclass(slots=True)
class ResultRow:
    record: ResultRecord
    casts: tuple[Cast, ...]
    fingerprint: str
    night: date | None
    # How many rows just like it earlier imports saved. Their games are not this row's.
    twins: int = 0

    @property
    def sides(self) -> list[SideKey]:
        return [cast.entries for cast in self.casts]

    @property
    def entries(self) -> list[int]:
        return [entry for cast in self.casts for entry in cast.entries]

    def __str__(self) -> str:
        return describe(self.record, self.casts, self.night)


def describe(record: ResultRecord, names: Sequence[Cast | Side], night: date | None) -> str:
    scores = [side.absence or ("" if side.score is None else side.score) for side in record.sides]
    if record.what is What.GAME:
        text = f"{' v '.join(map(str, names))}: {' to '.join(map(str, scores))}"
    else:
        sides = (
            f"{name}: {n}" if n != "" else str(name) for name, n in zip(names, scores, strict=True)
        )
        text = f"{record.what.capitalize()} · {', '.join(sides)}"
    if record.winner is not None:
        text += f", won by {names[record.winner]}"
    return f"{night} · {text}" if night else text
