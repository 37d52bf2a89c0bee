"""Lays the statement's tables out on Letter pages, with margins that also suit A4."""

from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import CondPageBreak, Flowable, Paragraph, SimpleDocTemplate, Table

from leagues.core.fonts import fonts
from leagues.core.spreadsheets import Cell, Sheet
from leagues.core.tonight import day_name
from leagues.fees.money import show_money

_MARGIN = 48
_WIDTH = LETTER[0] - 2 * _MARGIN - 12
# Columns of text share what these leave.
_WIDTHS = {Decimal: 72, date: 84}
# A row must fit on one page, and a team can be named after any number of players.
_LONGEST = 300


def statement_pdf(
    title: str, heading: str, tables: Sequence[Sheet], totals: Collection[str], symbol: str
) -> bytes:
    """A row that begins with one of `totals` is bold."""
    story: list[Flowable] = [_text(title, 17, bold=True), _text(heading, 11)]
    for table in (each for each in tables if each.rows):
        story += [CondPageBreak(110), _text(table.title, 13, bold=True, spaceBefore=18)]
        story.append(_table(table, totals, symbol))
    out = BytesIO()
    margins: Any = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    document = SimpleDocTemplate(out, pagesize=LETTER, title=heading, **margins)
    document.build(story, onFirstPage=_number_page, onLaterPages=_number_page)
    return out.getvalue()


def _table(table: Sheet, totals: Collection[str], symbol: str) -> Table:
    kinds = [type(cell) for cell in table.rows[0]]
    spare = (_WIDTH - sum(_WIDTHS.get(kind, 0) for kind in kinds)) / kinds.count(str)

    def shown(cell: Cell) -> str:
        if isinstance(cell, Decimal):
            return show_money(int(cell * 100), symbol)
        return day_name(cell) if isinstance(cell, date) else str(cell or "")[:_LONGEST]

    rows = [
        [
            _text(shown(cell), 9, bold=not at or row[0] in totals, alignment=2 * (kind is Decimal))
            for cell, kind in zip(row, kinds, strict=True)
        ]
        for at, row in enumerate([table.headings, *table.rows])
    ]
    style: Any = [("LINEBELOW", (0, 0), (-1, -1), 0.3, "grey"), ("VALIGN", (0, 0), (-1, -1), "TOP")]
    widths = [_WIDTHS.get(kind, spare) for kind in kinds]
    return Table(rows, widths, style=style, repeatRows=1)


def _text(text: str, size: int, *, bold: bool = False, **style: Any) -> Paragraph:
    """A paragraph reads markup, so the text is escaped."""
    font = fonts().bold if bold else fonts().regular
    look = ParagraphStyle("", fontName=font.name, fontSize=size, leading=size * 1.35, **style)
    return Paragraph(escape(font.printable(text)), look)


def _number_page(canvas: Any, document: SimpleDocTemplate) -> None:
    canvas.setFont(fonts().regular.name, 8)
    canvas.drawCentredString(LETTER[0] / 2, 28, f"Page {document.page}")
