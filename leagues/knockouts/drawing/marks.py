"""A laid-out bracket as lines and text, for SVG and PDF to put down in their own ink."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from leagues.formats.elimination import Section
from leagues.knockouts.drawing.layout import BOX_WIDTH, COLUMN_GAP, ROW_HEIGHT, Layout, Placed
from leagues.knockouts.drawing.view import BoxRow

SEED_WIDTH, SCORE_WIDTH, PADDING = 24, 30, 5


class Role(StrEnum):
    HEADING = "round-title"
    CAPTION = "caption"
    STATUS = "status"
    SEED = "seed"
    NAME = "name"
    PLACEHOLDER = "placeholder"
    SCORE = "score"


@dataclass(frozen=True, slots=True)
class Text:
    """Centred on `y`, and within `width` to the right of `x`."""

    role: Role
    text: str
    x: float
    y: float
    width: float
    size: float
    align: float = 0
    """0 for left, a half for centred, 1 for right."""
    bold: bool = False

    @property
    def anchor(self) -> float:
        return self.x + self.width * self.align

    @property
    def smallest(self) -> float:
        return min(self.size, 11)

    def baselines(self, lines: int, size: float) -> list[float]:
        return [self.y + size * (0.35 + 1.1 * (line - (lines - 1) / 2)) for line in range(lines)]


Point = tuple[float, float]


def headings(layout: Layout) -> Iterator[Text]:
    for heading in layout.headings:
        yield Text(Role.HEADING, heading.text, heading.x, heading.y + 12, BOX_WIDTH, 16, bold=True)


def link(start: Placed, end: Placed) -> list[Point]:
    """The corners of the line that a winner follows."""
    bend = end.x - COLUMN_GAP / 2
    leaves, arrives = start.y + ROW_HEIGHT, end.y + ROW_HEIGHT
    return [(start.x + BOX_WIDTH, leaves), (bend, leaves), (bend, arrives), (end.x, arrives)]


def caption(placed: Placed, status: str) -> Iterator[Text]:
    box, y = placed.box, placed.y - 8
    label = "Third place, match" if box.spot.section is Section.THIRD_PLACE else "Match"
    yield Text(Role.CAPTION, f"{label} {box.number}", placed.x + 2, y, BOX_WIDTH, 11)
    if status:
        yield Text(Role.STATUS, status, placed.x, y, BOX_WIDTH - 2, 11, align=1, bold=box.live)


def row_texts(row: BoxRow, x: float, top: float) -> Iterator[Text]:
    y = top + ROW_HEIGHT / 2
    name_x, name_width = x + SEED_WIDTH + PADDING, BOX_WIDTH - SEED_WIDTH - 2 * PADDING
    if row.seed:
        size = 11 if row.seed < 1000 else 8
        lift = 5 if row.had_bye else 0
        yield Text(Role.SEED, str(row.seed), x + 1, y - lift, SEED_WIDTH, size, align=0.5)
    if row.had_bye:
        yield Text(Role.SEED, "bye", x + 1, y + 6, SEED_WIDTH, 9, align=0.5)
    if row.name:
        yield Text(Role.NAME, row.name, name_x, y, name_width - SCORE_WIDTH, 15, bold=row.won)
    if row.placeholder:
        yield Text(Role.PLACEHOLDER, row.placeholder, name_x, y, name_width, 12)
    if row.score:
        score_x = x + BOX_WIDTH - SCORE_WIDTH
        yield Text(Role.SCORE, row.score, score_x, y, SCORE_WIDTH, 15, align=0.5, bold=row.won)
