"""A report on one page, for the notice board."""

from collections.abc import Iterator
from io import BytesIO

from reportlab.graphics.barcode.qr import QrCode
from reportlab.lib.colors import black
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from leagues.core.fonts import Font, fonts
from leagues.matches.table_cards_pdf import FELT, PAGE
from leagues.notices.ready_messages import ReadyMessage

MARGIN, GUTTER, CODE_SIZE, LEADING = 40, 18, 84, 1.35
WIDTH = PAGE[0] - 2 * MARGIN
TOP = PAGE[1] - MARGIN - CODE_SIZE
# Columns and type size. The first in which everything fits is used.
LAYOUTS = ((1, 15), (1, 13), (2, 12), (2, 11), (2, 10), (2, 9), (3, 8), (3, 7), (3, 6))

Line = tuple[Font, str]


def report_pdf(report: ReadyMessage, club: str) -> bytes:
    file, regular, bold = BytesIO(), fonts().regular, fonts().bold
    canvas = Canvas(file, pagesize=PAGE)
    canvas.setTitle(report.subject)
    beside_the_code = WIDTH - CODE_SIZE
    canvas.setFillColor(FELT)
    _draw(canvas, (bold, report.subject), MARGIN, TOP + 56, beside_the_code, 22)
    canvas.setFillColor(black)
    _draw(canvas, (regular, club), MARGIN, TOP + 36, beside_the_code, 13)
    _draw(canvas, (regular, report.link), MARGIN, TOP + 18, beside_the_code, 10)
    code = QrCode(report.link, width=CODE_SIZE, height=CODE_SIZE)
    code.drawOn(canvas, MARGIN + beside_the_code, TOP)

    for count, size in LAYOUTS:
        width = (WIDTH - GUTTER * (count - 1)) / count
        columns = _columns(list(_lines(report, width, size)), int((TOP - MARGIN) / size / LEADING))
        if len(columns) <= count:
            break
    else:
        columns[count - 1][-1] = bold, "The rest is on the site."
    for across, column in enumerate(columns[:count]):
        for down, line in enumerate(column, start=1):
            x, y = MARGIN + across * (width + GUTTER), TOP - down * size * LEADING
            _draw(canvas, line, x, y, width, size)
    canvas.save()
    return file.getvalue()


def _lines(report: ReadyMessage, width: float, size: float) -> Iterator[Line]:
    regular, bold = fonts().regular, fonts().bold
    for title, lines in report.sections:
        for font, text in [(bold, title), *((regular, line) for line in lines)]:
            for part in simpleSplit(font.printable(text), font.name, size, width):
                yield font, part
        if title or any(lines):
            yield regular, ""


def _columns(lines: list[Line], height: int) -> list[list[Line]]:
    """A column neither begins with a gap nor ends with a title."""
    columns: list[list[Line]] = [[]]
    for font, text in lines:
        if text and len(columns[-1]) >= height - (font is fonts().bold):
            columns.append([])
        columns[-1].append((font, text))
    return columns


def _draw(canvas: Canvas, line: Line, x: float, y: float, width: float, size: float) -> None:
    font, text = line
    fitted = font.fit(text, width, size=size, smallest=min(size, 6))
    canvas.setFont(font.name, fitted.size)
    canvas.drawString(x, y, fitted.lines[0])
