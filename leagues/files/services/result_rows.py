"""A row of results on its way into the plan: who it names, and how it reads in the preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from leagues.core.names import name_key
from leagues.files.reading.name_matching import MatchedSide
from leagues.files.reading.records import BadRow, ResultRecord, Side, What
from leagues.files.services.journal import fingerprint
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import SideKey
from leagues.files.services.report import Effect

# What a side has in place of a name: its points, why it did not play, or nothing.
Cell = int | str | None


class OddScore(BadRow):
    """The row is in doubt, but an organiser may know better."""


@dataclass(eq=False, slots=True)
class ResultRow:
    record: ResultRecord
    part: Part
    # The file's date or the one chosen for it, until the row is given a match.
    night: date | None
    fingerprint: str
    # An earlier import saved this row, and as many copies of it as the file has had so far.
    imported_before: bool
    # It has no points, and stands for all the games of its match.
    is_whole_match: bool = False
    matched: tuple[MatchedSide, ...] = ()
    # Set if it is not to be saved, with what to say of that.
    already: str | None = None
    # What it corrects.
    was: str = ""
    # Why it is saved only if it is accepted.
    doubt: str = ""
    # It is there already, and is saved again since its match's other games change.
    again: bool = False

    @property
    def sides(self) -> list[SideKey]:
        return [side.entries for side in self.matched]

    @property
    def entries(self) -> list[int]:
        return [entry for side in self.matched for entry in side.entries]

    @property
    def has_points(self) -> bool:
        return self.record.sides[0].score is not None

    @property
    def cells(self) -> tuple[Cell, ...]:
        if self.record.what in {What.FORFEIT, What.BYE}:
            return tuple([side.absence for side in self.record.sides])
        return tuple([side.score for side in self.record.sides])

    def __str__(self) -> str:
        return describe(self.record, self.matched or self.record.sides, self.night)


def fingerprint_of(record: ResultRecord, night: date | None, cells: Sequence[Cell] = ()) -> str:
    """With `cells`, of the row as it would read with that result. Earlier releases stored these."""
    scores = [(str(side.score), side.absence) for side in record.sides]
    if cells:
        scores = [("None", cell) if isinstance(cell, str) else (str(cell), "") for cell in cells]
    names = (name_key(str(side)) for side in record.sides)
    sides = sorted((name, *score) for name, score in zip(names, scores, strict=True))
    if not record.what.is_match:
        return fingerprint(record.part, str(record.night), record.round, sides, record.what.value)
    facts: list[object] = [record.part, str(night), "" if record.night else record.round, sides]
    if _has_only_a_winner(record) and not cells:
        won = ((n == record.winner, side.games_won) for n, side in enumerate(record.sides))
        facts.append(sorted(zip(map(name_key, map(str, record.sides)), map(str, won), strict=True)))
    return fingerprint(*facts)


def try_row(plan: Plan, row: ResultRow, add: Callable[[ResultRow], tuple[Effect, str]]) -> None:
    """Call `add`, and report its effect and remark, or why it refused the row."""
    try:
        effect, remark = add(row)
    except BadRow as why:
        effect, remark = Effect.ODD if isinstance(why, OddScore) else Effect.PROBLEM, str(why)
    plan.add_line(row.record.row, effect, str(row), remark)
    if effect.is_change:
        plan.fingerprints.append(row.fingerprint)


def describe(record: ResultRecord, names: Sequence[MatchedSide | Side], night: date | None) -> str:
    """How a row reads in the preview."""
    scores = [side.absence or ("" if side.score is None else side.score) for side in record.sides]
    text = " v ".join(map(str, names))
    if _has_only_a_winner(record):
        if record.sides[0].games_won is not None:
            text += f": {' to '.join(str(side.games_won) for side in record.sides)} in games"
        elif record.winner is None:
            text += ", drawn"
    elif record.what is What.GAME:
        text += f": {' to '.join(map(str, scores))}"
    elif record.what is not What.FIXTURE:
        pairs = zip(names, scores, strict=True)
        sides = (f"{name}: {n}" if n != "" else str(name) for name, n in pairs)
        text = f"{record.what.capitalize()} · {', '.join(sides)}"
    if record.winner is not None:
        text += f", won by {names[record.winner]}"
    return f"{night} · {text}" if night else text


def _has_only_a_winner(record: ResultRecord) -> bool:
    return record.what in {What.GAME, What.RESULT} and record.sides[0].score is None
