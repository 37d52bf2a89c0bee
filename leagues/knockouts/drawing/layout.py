"""Where a bracket's boxes, lines and text go on a screen, and how a large one is split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from leagues.core.fitting import Measure, fit
from leagues.formats.elimination import Section, Spot, Winner
from leagues.knockouts.drawing.boxes import BoxRow, Bracket, MatchBox

BOX_WIDTH, ROW_HEIGHT, CAPTION_HEIGHT = 208, 30, 17
COLUMN_GAP, BOX_GAP = 26, 7
COLUMN_PITCH = BOX_WIDTH + COLUMN_GAP
BOX_PITCH = CAPTION_HEIGHT + 2 * ROW_HEIGHT + BOX_GAP
HEADING_HEIGHT, PANEL_GAP, MARGIN = 30, 16, 4
SEED_WIDTH, SCORE_WIDTH, PADDING = 24, 30, 5

Point = tuple[float, float]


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
    smallest: float = 11
    """How far it shrinks to stay on one line."""

    @property
    def anchor(self) -> float:
        return self.x + self.width * self.align

    def lines(self, measure: Measure) -> Iterator[tuple[str, float, float]]:
        """Fit it to its width, and give each line with its size and baseline."""
        smallest, wrap = min(self.size, self.smallest), self.role is Role.NAME
        fitted = fit(self.text, self.width, measure, size=self.size, smallest=smallest, wrap=wrap)
        middle = (len(fitted.lines) - 1) / 2
        for at, line in enumerate(fitted.lines):
            yield line, fitted.size, self.y + fitted.size * (0.35 + 1.1 * (at - middle))


@dataclass(frozen=True, slots=True)
class Placed:
    box: MatchBox
    x: float
    y: float
    """The top of its two rows. The caption is above."""


@dataclass(frozen=True, slots=True)
class Layout:
    width: float
    height: float
    boxes: tuple[Placed, ...]
    headings: tuple[Text, ...]
    links: tuple[tuple[Placed, Placed], ...]
    """From a match to the one that its winner goes on to."""


def panels(bracket: Bracket) -> list[list[MatchBox]]:
    """The winners' side with the finals and, if there is one, the losers' side."""
    boxes = bracket.boxes.values()
    upper = [box for box in boxes if box.spot.section is not Section.LOSERS]
    lower = [box for box in boxes if box.spot.section is Section.LOSERS]
    return [panel for panel in (upper, lower) if panel]


def lay_out(stack: Sequence[Sequence[MatchBox]]) -> Layout:
    """Draw each panel as a tree that grows to the right, one panel under another."""
    placed: dict[Spot, Placed] = {}
    headings: list[Text] = []
    links: list[tuple[Placed, Placed]] = []
    top: float = MARGIN
    for panel in stack:
        lines = _lines(panel)
        for column, boxes in enumerate(columns_of(panel)):
            x = MARGIN + column * COLUMN_PITCH
            title = boxes[-1].round_title
            headings.append(Text(Role.HEADING, title, x, top + 12, BOX_WIDTH, 16, bold=True))
            for box in boxes:
                y = top + HEADING_HEIGHT + CAPTION_HEIGHT + lines[box.spot] * BOX_PITCH
                here = placed[box.spot] = Placed(box, x, y)
                links += [(placed[spot], here) for spot in feeders_of(box) if spot in lines]
        top += HEADING_HEIGHT + (max(lines.values()) + 1) * BOX_PITCH + PANEL_GAP
    width = max(each.x for each in placed.values()) + BOX_WIDTH + MARGIN
    return Layout(width, top - PANEL_GAP, tuple(placed.values()), tuple(headings), tuple(links))


def split(panel: Sequence[MatchBox], *, columns: int, lines: int) -> Iterator[list[MatchBox]]:
    """Cut a panel into pieces of at most this size, keeping each branch whole for its rounds."""
    remaining = columns_of(panel)
    while remaining:
        for width in range(min(columns, len(remaining)), 0, -1):
            branches = branches_of([box for column in remaining[:width] for box in column])
            if all(_height(branch) <= lines for branch in branches):
                break
        piece: list[MatchBox] = []
        for branch in branches:
            if piece and _height(piece + branch) > lines:
                yield piece
                piece = []
            piece += branch
        yield piece
        remaining = remaining[width:]


def screens(bracket: Bracket) -> list[Layout]:
    """The whole bracket if a hall can read it on one screen, or else the parts now in play.

    Three rounds of four matches is the most that leaves names large enough.
    """
    whole = lay_out(panels(bracket))
    if whole.width <= 3.5 * COLUMN_PITCH and whole.height <= 5 * BOX_PITCH:
        return [whole]
    layouts = []
    for panel in panels(bracket):
        columns = columns_of(panel)
        while len(columns) > 3 and all(box.over for box in columns[0]):
            del columns[0]
        for piece in split([box for column in columns for box in column], columns=3, lines=4):
            in_play = any(row.name for box in piece if not box.over for row in box.rows)
            if in_play or bracket.progress.finished:
                layouts.append(lay_out([piece]))
    return layouts


def link_corners(start: Placed, end: Placed) -> list[Point]:
    """The corners of the line that a winner follows."""
    bend = end.x - COLUMN_GAP / 2
    leaves, arrives = start.y + ROW_HEIGHT, end.y + ROW_HEIGHT
    return [(start.x + BOX_WIDTH, leaves), (bend, leaves), (bend, arrives), (end.x, arrives)]


def caption_texts(placed: Placed, status: str) -> Iterator[Text]:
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


def feeders_of(box: MatchBox) -> list[Spot]:
    return [origin.of for origin in box.origins if isinstance(origin, Winner)]


def columns_of(panel: Sequence[MatchBox]) -> list[list[MatchBox]]:
    ordered = sorted(panel, key=lambda box: box.number)
    columns = [list(run) for _, run in groupby(ordered, lambda box: box.spot[:2])]
    if len(columns) > 1 and columns[-2][0].spot.section is Section.THIRD_PLACE:
        columns[-2:] = [columns[-2] + columns[-1]]
    return columns


def branches_of(boxes: Sequence[MatchBox]) -> list[list[MatchBox]]:
    """The separate trees among the boxes, from the top down. Each lists feeders first."""
    by_spot = {box.spot: box for box in boxes}
    feeding = {spot for box in boxes for spot in feeders_of(box)}

    def branch(box: MatchBox) -> list[MatchBox]:
        feeders = (by_spot[spot] for spot in feeders_of(box) if spot in by_spot)
        return [*(each for feeder in feeders for each in branch(feeder)), box]

    def from_the_top(box: MatchBox) -> tuple[bool, int]:
        return box.spot.section is Section.THIRD_PLACE, box.spot.position

    roots = sorted((box for box in boxes if box.spot not in feeding), key=from_the_top)
    return [branch(root) for root in roots]


def _lines(panel: Sequence[MatchBox]) -> dict[Spot, float]:
    """How far down each box is: a line each for those that nothing feeds, the rest centred."""
    lines: dict[Spot, float] = {}
    free = 0
    for branch in branches_of(panel):
        for box in branch:
            fed_from = [lines[spot] for spot in feeders_of(box) if spot in lines]
            if fed_from:
                lines[box.spot] = sum(fed_from) / len(fed_from)
            elif box.spot.section is Section.THIRD_PLACE and lines:
                lines[box.spot] = next(reversed(lines.values())) + 1.5
            else:
                lines[box.spot] = free
                free += 1
    return lines


def _height(boxes: Sequence[MatchBox]) -> float:
    return max(_lines(boxes).values()) + 1
