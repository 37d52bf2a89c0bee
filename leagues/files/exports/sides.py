"""Tables whose rows have any number of sides, and the rows that a match gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from leagues.core.spreadsheets import Cell, Sheet
from leagues.matches.queries import ListedGame, ListedMatch
from leagues.models import MatchSide

Cells = dict[str, Cell]


@dataclass
class SidedRow:
    cells: Cells
    sides: list[Cells] = field(default_factory=list)


def sided_sheet(
    title: str, columns: Sequence[str | tuple[str, ...]], rows: Sequence[SidedRow]
) -> Sheet:
    """A tuple of columns is repeated for each side: `side_1`, `score_1`, `side_2`, `score_2`."""
    most = max([2, *(len(row.sides) for row in rows)])
    names: list[str] = []
    for column in columns:
        if isinstance(column, str):
            names.append(column)
        else:
            names += [f"{name}_{n}" for n in range(1, most + 1) for name in column]
    return Sheet(title, names, [list(map(_flat(row).get, names)) for row in rows])


def where(match: ListedMatch, part: str) -> Cells:
    return {
        "date": match.night,
        "part": part,
        "round": match.round,
        "table": match.table,
        "match": match.number,
    }


def game_rows(match: ListedMatch, part: str) -> Iterator[tuple[ListedGame, SidedRow]]:
    for game in match.games:
        if game.counted:
            winner = match.sides[game.winners[0]].name if len(game.winners) == 1 else None
            sides: list[Cells] = [
                {"side": side.name, "score": points}
                for side, points in zip(match.sides, game.points, strict=True)
            ]
            yield game, SidedRow(where(match, part) | {"winner": winner}, sides)


def unplayed_row(match: ListedMatch, part: str) -> SidedRow:
    """A bye, a forfeit, or a match that is still to come."""
    sides: list[Cells] = [
        {"side": "Bye"}
        if side.state == MatchSide.State.BYE
        else {"side": side.name, "score": side.state if side.absent else None}
        for side in match.sides
    ]
    return SidedRow(where(match, part), sides)


def _flat(row: SidedRow) -> Cells:
    sides = enumerate(row.sides, start=1)
    return row.cells | {f"{name}_{n}": cell for n, side in sides for name, cell in side.items()}
