"""A bracket on paper: outlines only, room to write, and names that read from a metre away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO

from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from leagues.core.fitting import one_line
from leagues.core.fonts import fonts
from leagues.formats.advancing import State
from leagues.knockouts.drawing import sheets
from leagues.knockouts.drawing.boxes import BoxRow, Bracket, Placing
from leagues.knockouts.drawing.layout import Point, Role, Text
from leagues.knockouts.drawing.sheets import INDENT, LINE_HEIGHT, NOTE_HEIGHT, ROW_HEIGHT, SheetBox

rl_config.useA85 = 0  # Encoding each page as text is slow, and makes the file larger.

PAPERS = {"letter": LETTER, "a4": A4}
BORDER, HEADER_HEIGHT, PLACES_HEADING = 24, 50, 34
SEED_WIDTH, SCORE_WIDTH, PLACE_WIDTH = 20, 30, 34
# A name shrinks from the first size to the second, and then takes two lines.
NAME_SIZE, LONG_NAME_SIZE, NOTE_SIZE = 18, 14, 7.5


@dataclass
class _Page:
    bracket: Bracket
    boxes: Sequence[SheetBox] = ()
    placings: list[Placing] = field(default_factory=list)


def bracket_pdf(bracket: Bracket, paper: str = "letter", *, club: str, dates: str) -> bytes:
    width, height = PAPERS[paper]
    pages = [page for part in bracket.parts for page in _pages(part)]
    page_of: dict[bool, dict[int, int]] = {False: {}, True: {}}
    for number, page in enumerate(pages, start=1):
        page_of[page.bracket.is_consolation] |= {each.box.number: number for each in page.boxes}
    file, inner = BytesIO(), width - 2 * BORDER
    canvas = Canvas(file, pagesize=(width, height), invariant=True)
    canvas.setTitle(one_line(bracket.title))
    for number, page in enumerate(pages, start=1):
        # From here on, y runs down the page as it does in the layout.
        canvas.transform(1, 0, 0, -1, BORDER, height - BORDER)
        _header(canvas, page.bracket, inner, club, dates, f"Page {number} of {len(pages)}")
        canvas.translate(0, HEADER_HEIGHT)
        _draw_boxes(canvas, page.boxes, inner, page_of[page.bracket.is_consolation])
        canvas.translate(0, sheets.lines_used(page.boxes) * LINE_HEIGHT)
        _draw_places(canvas, page.placings, inner)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _pages(bracket: Bracket) -> list[_Page]:
    """Its sheets, and then its final places, which are split only if no sheet holds them all."""
    pages = [_Page(bracket, boxes) for boxes in sheets.sheets_of(bracket)]
    placings = bracket.placings
    while placings:
        count = _places_under(pages[-1].boxes)
        if count < len(placings) <= _places_under([]):
            count = 0
        pages[-1].placings, placings = placings[:count], placings[count:]
        if placings:
            pages.append(_Page(bracket))
    return pages


def _places_under(boxes: Sequence[SheetBox]) -> int:
    room = (sheets.LINES_A_SHEET - sheets.lines_used(boxes)) * LINE_HEIGHT
    return 2 * max(int((room - PLACES_HEADING) / ROW_HEIGHT), 0)


def _header(
    canvas: Canvas, bracket: Bracket, width: float, club: str, dates: str, page: str
) -> None:
    _write(canvas, Text(Role.HEADING, bracket.title, 0, 8, width - 90, 18, bold=True))
    _write(canvas, Text(Role.CAPTION, page, 0, 8, width, 9, align=1))
    column = sheets.box_width(width)
    _write(canvas, Text(Role.HEADING, club, 0, 27, column, 12, smallest=7))
    when = f"{dates} · {bracket.kind}"
    _write(canvas, Text(Role.CAPTION, when, 0, 41, column, 10, smallest=7))
    x = column + sheets.COLUMN_GAP
    _write(canvas, Text(Role.CAPTION, bracket.winner_is, x, 40, 55, 9))
    _write(canvas, _name(bracket.champion, x + 55, 32, width - x - 55, bold=True))
    _line(canvas, (x, 47), (width, 47))


def _draw_boxes(
    canvas: Canvas, boxes: Sequence[SheetBox], sheet_width: float, page_of: dict[int, int]
) -> None:
    width = sheets.box_width(sheet_width)
    links = dict(sheets.links_of(boxes, width))
    for corners in links.values():
        _line(canvas, *corners)
    for placed in boxes:
        box, x, y = placed.box, placed.left(width), placed.top
        right, bottom = x + width, y + 2 * ROW_HEIGHT
        _line(canvas, (x, y), (right, y), (right, bottom), (x, bottom), (x, y))
        _line(canvas, (x, y + ROW_HEIGHT), (right, y + ROW_HEIGHT))
        _line(canvas, (right - SCORE_WIDTH, y), (right - SCORE_WIDTH, bottom))
        # Leave out the table and the queue, which change too soon to print.
        status = box.play.length if box.state is State.READY else box.status
        above = " · ".join(filter(None, [f"Match {box.number}", box.round_title, status]))
        onward = {"Winner": None if box.number in links else box.winner_to, "Loser": box.loser_to}
        below = " · ".join(
            f"{who} to {to}" + (f", page {page_of[to]}" * (page_of[to] != page_of[box.number]))
            for who, to in onward.items()
            if to
        )
        note = Text(Role.CAPTION, above, x, y - NOTE_HEIGHT / 2, width - INDENT, NOTE_SIZE)
        _write(canvas, replace(note, smallest=6))
        _write(canvas, replace(note, text=below, y=bottom + NOTE_HEIGHT / 2, align=1))
        for side, row in enumerate(box.rows):
            middle = y + (side + 0.5) * ROW_HEIGHT
            for text in _row_texts(row, x, middle, width, forfeited=side in box.play.absent):
                _write(canvas, text)


def _row_texts(row: BoxRow, x: float, y: float, width: float, *, forfeited: bool) -> Iterator[Text]:
    seed = Text(Role.SEED, str(row.seed or ""), x, y, SEED_WIDTH, 9, align=0.5, smallest=6)
    yield replace(seed, y=y - 5) if row.had_bye else seed
    if row.had_bye:
        yield replace(seed, text="bye", y=y + 5, size=NOTE_SIZE)
    yield _name(row.name, x + SEED_WIDTH, y, width - SEED_WIDTH - SCORE_WIDTH - 3, bold=row.won)
    # In the corner, to leave room to write a name.
    yield Text(Role.PLACEHOLDER, row.placeholder, x + 3, y - 10, width - SCORE_WIDTH, NOTE_SIZE)
    score, size = ("forfeit", 8) if forfeited else (row.score, LONG_NAME_SIZE)
    left = x + width - SCORE_WIDTH + 1
    yield Text(Role.SCORE, score, left, y, SCORE_WIDTH - 2, size, 0.5, row.won, smallest=7)


def _draw_places(canvas: Canvas, placings: Sequence[Placing], width: float) -> None:
    if not placings:
        return
    _write(canvas, Text(Role.HEADING, "Final places", 0, PLACES_HEADING - 14, width, 16, bold=True))
    column_width = (width - sheets.COLUMN_GAP) / 2
    for at, placing in enumerate(placings):
        column, row = divmod(at, (len(placings) + 1) // 2)
        x, top = column * (width - column_width), PLACES_HEADING + row * ROW_HEIGHT
        y = top + ROW_HEIGHT / 2
        _line(canvas, (x, top), (x + column_width, top))
        place = str(placing.place)
        _write(canvas, Text(Role.SCORE, place, x, y, PLACE_WIDTH - 8, LONG_NAME_SIZE, 1, True))
        _write(canvas, _name(placing.name, x + PLACE_WIDTH, y, column_width - PLACE_WIDTH))


def _name(name: str, x: float, y: float, width: float, *, bold: bool = False) -> Text:
    return Text(Role.NAME, name, x, y, width, NAME_SIZE, bold=bold, smallest=LONG_NAME_SIZE)


def _line(canvas: Canvas, *corners: Point) -> None:
    """In PDF's own operators, since ReportLab formats numbers slowly."""
    start, *rest = (f"{x:.2f} {y:.2f}" for x, y in corners)
    canvas.addLiteral(f"0.4 G 0.8 w {start} m {' l '.join(rest)} l S")


def _write(canvas: Canvas, text: Text) -> None:
    if not text.text:
        return
    font = fonts().bold if text.bold else fonts().regular
    pen = canvas.beginText()
    pen.setFillGray(0 if text.role in {Role.HEADING, Role.NAME, Role.SCORE} else 0.3)
    for line, size, y in replace(text, text=font.printable(text.text)).lines(font.width):
        pen.setFont(font.name, size)
        shift = text.align and font.width(line, size) * text.align
        pen.setTextTransform(1, 0, 0, -1, text.anchor - shift, y)
        pen.textOut(line)
    canvas.drawText(pen)
