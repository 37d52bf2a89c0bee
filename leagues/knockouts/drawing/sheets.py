"""A bracket laid out for upright sheets on a wall, in points, with names in large type.

Four rounds side by side would leave too little width for a name. So a block has two columns: its
first round, and its later rounds, each between the matches that feed it and a little to the right.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leagues.formats.elimination import Section, Spot
from leagues.knockouts.drawing.boxes import Bracket, MatchBox
from leagues.knockouts.drawing.layout import Point, branches_of, columns_of, feeders_of

ROUNDS_A_BLOCK = 4
# Eight first-round matches, and half a line more for a third-place match.
LINES_A_SHEET = 8.5
COLUMN_GAP, INDENT = 16, 20
NOTE_HEIGHT, ROW_HEIGHT = 10, 31
LINE_HEIGHT = 2 * (NOTE_HEIGHT + ROW_HEIGHT)


@dataclass(frozen=True, slots=True)
class SheetBox:
    box: MatchBox
    step: int
    """0 in the left column. In the right column, from 1, how far it is indented."""
    line: float

    @property
    def top(self) -> float:
        """Of its two rows. A note goes above them, and another below."""
        return self.line * LINE_HEIGHT + NOTE_HEIGHT

    def left(self, box_width: float) -> float:
        return box_width + COLUMN_GAP + (self.step - 1) * INDENT if self.step else 0


def box_width(sheet_width: float) -> float:
    return (sheet_width - COLUMN_GAP - (ROUNDS_A_BLOCK - 2) * INDENT) / 2


def sheets_of(bracket: Bracket) -> list[list[SheetBox]]:
    """Every match once. Small blocks share a sheet."""
    sheets: list[list[SheetBox]] = [[]]
    for block in _blocks(bracket):
        if lines_used(sheets[-1]) + lines_used(block) > LINES_A_SHEET:
            sheets.append([])
        down = lines_used(sheets[-1])
        sheets[-1] += [SheetBox(each.box, each.step, each.line + down) for each in block]
    return sheets


def lines_used(boxes: Sequence[SheetBox]) -> float:
    return max((each.line + 1 for each in boxes), default=0)


def links_of(sheet: Sequence[SheetBox], width: float) -> Iterator[tuple[int, list[Point]]]:
    """Each line that a winner follows on this sheet: the match that it leaves, and its corners."""
    by_spot = {each.box.spot: each for each in sheet}
    for end in sheet:
        for start in filter(None, map(by_spot.get, feeders_of(end.box))):
            if start.step >= end.step or (not start.step and abs(start.line - end.line) > 0.5):
                continue  # It is in another block.
            leaves = (start.left(width) + width, start.top + ROW_HEIGHT)
            if start.step:
                x = end.left(width) + width - INDENT / 2
                arrives = [(x, end.top + (0 if start.line < end.line else 2 * ROW_HEIGHT))]
            else:
                x = width + COLUMN_GAP / 2
                arrives = [(x, end.top + ROW_HEIGHT), (end.left(width), end.top + ROW_HEIGHT)]
            yield start.box.number, [leaves, (x, leaves[1]), *arrives]


def _blocks(bracket: Bracket) -> Iterator[list[SheetBox]]:
    def of(section: Section) -> list[MatchBox]:
        return [box for box in bracket.boxes.values() if box.spot.section is section]

    sections = (Section.WINNERS, Section.LOSERS, Section.FINALS)
    *blocks, last = (block for section in sections for block in _cut(of(section)))
    yield from blocks
    later = [each for each in last if each.step]
    yield last + [SheetBox(box, 1, lines_used(later)) for box in of(Section.THIRD_PLACE)]


def _cut(boxes: Sequence[MatchBox]) -> Iterator[list[SheetBox]]:
    """Each block is one branch, for as many rounds as fit a sheet."""
    remaining = columns_of(boxes)
    while remaining:
        for rounds in range(min(ROUNDS_A_BLOCK, len(remaining)), 0, -1):
            steps = {box.spot: at for at, column in enumerate(remaining[:rounds]) for box in column}
            band = [box for column in remaining[:rounds] for box in column]
            blocks = [_place(branch, steps) for branch in branches_of(band)]
            if all(lines_used(block) <= int(LINES_A_SHEET) for block in blocks):
                break
        yield from blocks
        remaining = remaining[rounds:]


def _place(branch: Sequence[MatchBox], steps: dict[Spot, int]) -> list[SheetBox]:
    by_spot = {box.spot: box for box in branch}
    left: list[SheetBox] = []
    right: list[SheetBox] = []

    def place(box: MatchBox) -> None:
        feeders = [by_spot[spot] for spot in feeders_of(box) if spot in by_spot]
        beside = [feeder for feeder in feeders if not steps[feeder.spot]]
        nested = [feeder for feeder in feeders if steps[feeder.spot]]
        for feeder in nested[:1]:
            place(feeder)
        middle = max(len(beside) - 1, 0) / 2
        first = max(lines_used(left) if beside else 0, lines_used(right) - middle)
        left.extend(SheetBox(feeder, 0, first + at) for at, feeder in enumerate(beside))
        right.append(SheetBox(box, steps[box.spot], first + middle))
        for feeder in nested[1:]:
            place(feeder)

    place(branch[-1])
    return left + right
