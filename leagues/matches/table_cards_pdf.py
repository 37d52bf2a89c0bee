"""The cards that lie on the tables, four to a sheet."""

from collections.abc import Mapping
from io import BytesIO

import segno
from reportlab.lib.colors import HexColor, black, grey
from reportlab.pdfgen.canvas import Canvas

from leagues.core.fonts import Font, fonts

# As wide as A4 and as tall as Letter, so that it prints unscaled on either.
PAGE = (595.0, 792.0)
MARGIN = 24
WIDTH, HEIGHT = (PAGE[0] - 2 * MARGIN) / 2, (PAGE[1] - 2 * MARGIN) / 2
CODE_SIZE = 165
FELT = HexColor("#14503a")


def cards_pdf(links: Mapping[int, str], club: str, competition: str, code_link: str) -> bytes:
    """`links` has the address on each card, by table number."""
    file = BytesIO()
    canvas = Canvas(file, pagesize=PAGE)
    canvas.setTitle(f"Table cards for {competition}")
    for index, (table, link) in enumerate(links.items()):
        row, column = divmod(index % 4, 2)
        if index and not (row or column):
            canvas.showPage()
        canvas.saveState()
        canvas.translate(MARGIN + column * WIDTH, MARGIN + (1 - row) * HEIGHT)
        _draw_card(canvas, table, club, competition, code_link)
        _draw_code(canvas, link)
        canvas.restoreState()
    canvas.save()
    return file.getvalue()


def _draw_card(canvas: Canvas, table: int, club: str, competition: str, code_link: str) -> None:
    regular, bold = fonts().regular, fonts().bold
    canvas.setStrokeColor(grey)
    canvas.setDash(2, 4)
    canvas.rect(0, 0, WIDTH, HEIGHT)
    canvas.setFillColor(FELT)
    _centre(canvas, f"Table {table}", bold, 42, HEIGHT - 58)
    canvas.setFillColor(black)
    _centre(canvas, club, regular, 12, HEIGHT - 81)
    _centre(canvas, competition, regular, 12, HEIGHT - 97)
    _centre(canvas, "Scan to keep score", bold, 17, 62)
    _centre(canvas, "No camera? Ask for tonight’s code and go to", regular, 10, 39)
    _centre(canvas, code_link, bold, 11, 23)


def _centre(canvas: Canvas, text: str, font: Font, size: float, y: float) -> None:
    fitted = font.fit(text, WIDTH - 24, size=size, smallest=7)
    canvas.setFont(font.name, fitted.size)
    canvas.drawCentredString(WIDTH / 2, y, fitted.lines[0])


def _draw_code(canvas: Canvas, link: str) -> None:
    # Level Q still scans with a quarter of the code stained or torn.
    matrix = segno.make_qr(link, error="q").matrix
    canvas.translate((WIDTH - CODE_SIZE) / 2, 92)
    canvas.scale(CODE_SIZE / len(matrix), CODE_SIZE / len(matrix))
    # As PDF operators, since reportlab formats each number far more slowly.
    squares = (
        f"{x} {y} 1 1 re"
        for y, row in enumerate(reversed(matrix))
        for x, dark in enumerate(row)
        if dark
    )
    canvas.addLiteral("\n".join([*squares, "f"]))
