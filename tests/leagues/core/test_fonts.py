from io import BytesIO

from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

from leagues.core.fonts import FOLDERS, fonts


def test_accents_greek_cyrillic_and_suits_reach_the_page():
    text = "Zoë Łukasz Αλέξανδρος Людмила ♠♥♦♣ −3"
    font, file = fonts().regular, BytesIO()
    canvas = Canvas(file)
    canvas.setFont(font.name, 12)
    canvas.drawString(20, 20, font.printable(text))
    canvas.save()

    assert PdfReader(file).pages[0].extract_text().strip() == text


def test_without_system_fonts_a_letter_loses_its_accent_before_it_is_lost():
    font = fonts(FOLDERS[-1:]).regular

    assert font.printable("Zoë Dvořák Я") == "Zoë Dvorák ?"


def test_a_long_name_is_kept_within_its_width():
    font = fonts().bold

    fitted = font.fit("Wolfeschlegelsteinhausen " * 4, 120, size=14, smallest=9)

    assert 100 < font.width(fitted.lines[0], fitted.size) <= 120
