"""The geometry of a game's chart: each side's total after each line."""

from dataclasses import dataclass

from scoring.engine.wording import figure
from scoring.sheets import Sheet
from scoring.wording import side_names

WIDTH, HEIGHT = 360, 200
LEFT, RIGHT, TOP, BOTTOM = 34, 322, 12, 188
LABEL_HEIGHT = 13


@dataclass(frozen=True)
class Trace:
    name: str
    points: str
    sets: list[tuple[int, int]]
    total: str
    label_y: int


@dataclass(frozen=True)
class Chart:
    traces: list[Trace]
    levels: list[tuple[str, int]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


def running_score(sheet: Sheet) -> Chart | None:
    rows, target = sheet.rows, sheet.start.rules.target
    if not rows:
        return None
    steps = [sheet.start.totals, *(row.totals for row in rows)]
    low = min(map(min, steps))
    high = max(*map(max, steps), target or 1)

    def x(step: int) -> int:
        return round(LEFT + (RIGHT - LEFT) * step / len(rows))

    def y(total: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (total - low) / (high - low))

    labels = _spread([y(total) for total in sheet.totals])
    traces = [
        Trace(
            name,
            " ".join(f"{x(step)},{y(totals[side])}" for step, totals in enumerate(steps)),
            [
                (x(step), y(row.totals[side]))
                for step, row in enumerate(rows, 1)
                if row.made is False and side in row.bidders
            ],
            figure(sheet.totals[side]),
            labels[side],
        )
        for side, name in enumerate(side_names(sheet))
    ]
    return Chart(traces, [(figure(level), y(level)) for level in (0, target or high)])


def _spread(wanted: list[int]) -> list[int]:
    """Heights as near to those wanted as leaves each label clear of the next."""
    placed, above = list(wanted), TOP - LABEL_HEIGHT
    for rank, side in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        lowest = BOTTOM - LABEL_HEIGHT * (len(wanted) - 1 - rank)
        placed[side] = above = min(max(wanted[side], above + LABEL_HEIGHT), lowest)
    return placed
