"""A bracket on paper: outlines only, room to write, and as many pages as keep it legible."""

from dataclasses import replace
from io import BytesIO

from reportlab.lib.pagesizes import A4, LETTER, landscape
from reportlab.pdfgen.canvas import Canvas

from leagues.core.fitting import one_line
from leagues.core.fonts import fonts
from leagues.formats.advancing import State
from leagues.knockouts.drawing import layout
from leagues.knockouts.drawing.boxes import Bracket, MatchBox
from leagues.knockouts.drawing.layout import ROW_HEIGHT, Layout, Placed, Point, Role, Text

PAPERS = {"letter": landscape(LETTER), "a4": landscape(A4)}
BORDER, HEADER_HEIGHT = 28, 42
# At a smaller scale, a row is too low to write a name in.
LEAST_SCALE, MOST_SCALE = 0.52, 1.1


def bracket_pdf(bracket: Bracket, paper: str = "letter") -> bytes:
    width, height = PAPERS[paper]
    room = (width - 2 * BORDER, height - 2 * BORDER - HEADER_HEIGHT)
    pages = _pages(bracket, room)
    page_of = {each.box.number: at for at, page in enumerate(pages, 1) for each in page.boxes}
    file = BytesIO()
    canvas = Canvas(file, pagesize=(width, height), invariant=True)
    canvas.setTitle(one_line(bracket.title))
    for number, page in enumerate(pages, start=1):
        # From here on, y runs down the page as it does in the layout.
        canvas.transform(1, 0, 0, -1, BORDER, height - BORDER)
        _header(canvas, bracket, room[0], f"Page {number} of {len(pages)}")
        canvas.translate(0, HEADER_HEIGHT)
        canvas.scale(_scale(page, room), _scale(page, room))
        for heading in page.headings:
            _write(canvas, heading)
        for ends in page.links:
            _line(canvas, *layout.link_corners(*ends))
        for placed in page.boxes:
            _draw_box(canvas, placed, page_of)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _pages(bracket: Bracket, room: Point) -> list[Layout]:
    whole = layout.lay_out(layout.panels(bracket))
    if _scale(whole, room) >= LEAST_SCALE:
        return [whole]
    columns = int(room[0] / LEAST_SCALE / layout.COLUMN_PITCH)
    lines = int((room[1] / LEAST_SCALE - layout.HEADING_HEIGHT) / layout.BOX_PITCH)
    pieces = (layout.split(panel, columns=columns, lines=lines) for panel in layout.panels(bracket))
    return [layout.lay_out([piece]) for panel in pieces for piece in panel]


def _scale(page: Layout, room: Point) -> float:
    return min(room[0] / page.width, room[1] / page.height, MOST_SCALE)


def _header(canvas: Canvas, bracket: Bracket, width: float, page: str) -> None:
    half = width / 2
    _write(canvas, Text(Role.HEADING, bracket.title, 2, 8, half + 40, 16, bold=True))
    _write(canvas, Text(Role.CAPTION, f"{bracket.kind} · {page}", 2, 26, half, 9))
    _write(canvas, Text(Role.CAPTION, "Champion", half + 50, 14, 55, 9))
    _write(canvas, Text(Role.NAME, bracket.champion, half + 105, 8, half - 105, 13, bold=True))
    _line(canvas, (half + 102, 22), (width, 22))


def _directions(box: MatchBox, page_of: dict[int, int]) -> tuple[str, str]:
    """Where the loser goes and, if no line on this page shows it, where the winner goes."""

    def way(who: str, number: int | None) -> str:
        if number is None:
            return ""
        if page_of[number] != page_of[box.number]:
            return f"{who} to {number}, page {page_of[number]}"
        return f"{who} to {number}" if who == "Loser" else ""

    return way("Loser", box.loser_to), way("Winner", box.winner_to)


def _draw_box(canvas: Canvas, placed: Placed, page_of: dict[int, int]) -> None:
    x, y, bottom = placed.x, placed.y, placed.y + 2 * ROW_HEIGHT
    right = x + layout.BOX_WIDTH
    _line(canvas, (x, y), (right, y), (right, bottom), (x, bottom), (x, y))
    _line(canvas, (x, y + ROW_HEIGHT), (right, y + ROW_HEIGHT))
    _line(canvas, (right - layout.SCORE_WIDTH, y), (right - layout.SCORE_WIDTH, bottom))
    loser_goes, winner_goes = _directions(placed.box, page_of)
    # Leave out the table and the queue, which change too soon to print.
    note = "" if placed.box.state is State.READY else placed.box.status
    for text in layout.caption_texts(placed, loser_goes or note):
        _write(canvas, replace(text, bold=False))
    _write(canvas, Text(Role.STATUS, winner_goes, x, bottom + 8, layout.BOX_WIDTH - 2, 11, align=1))
    for side, row in enumerate(placed.box.rows):
        for text in layout.row_texts(row, x, y + side * ROW_HEIGHT):
            if text.role is Role.PLACEHOLDER:
                # In the corner, to leave room to write a name.
                _write(canvas, replace(text, x=x + 3, y=text.y - 8, size=10.5))
            else:
                _write(canvas, text)


def _line(canvas: Canvas, start: Point, *corners: Point) -> None:
    path = canvas.beginPath()
    path.moveTo(*start)
    for corner in corners:
        path.lineTo(*corner)
    canvas.setStrokeGray(0.4)
    canvas.setLineWidth(0.8)
    canvas.drawPath(path)


def _write(canvas: Canvas, text: Text) -> None:
    font = fonts().bold if text.bold else fonts().regular
    pen = canvas.beginText()
    pen.setFillGray(0 if text.role in {Role.HEADING, Role.NAME, Role.SCORE} else 0.3)
    for line, size, y in replace(text, text=font.printable(text.text)).lines(font.width):
        pen.setFont(font.name, size)
        pen.setTextTransform(1, 0, 0, -1, text.anchor - font.width(line, size) * text.align, y)
        pen.textOut(line)
    canvas.drawText(pen)
