"""The type in PDFs. ReportLab's own fonts lack Greek, Cyrillic and suits, so look for better."""

import os
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import reportlab
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from leagues.core.fitting import Fitted, fit, one_line

FOLDERS = (
    Path("/usr/share/fonts"),
    Path("/usr/local/share/fonts"),
    Path("/System/Library/Fonts"),
    Path("/Library/Fonts"),
    Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
    Path(reportlab.__file__).with_name("fonts"),
)

# Regular and bold, best first. The last comes with ReportLab and has Western accents only.
FAMILIES = (
    ("dejavusans.ttf", "dejavusans-bold.ttf"),
    ("arial.ttf", "arialbd.ttf"),
    ("arial.ttf", "arial bold.ttf"),
    ("liberationsans-regular.ttf", "liberationsans-bold.ttf"),
    ("vera.ttf", "verabd.ttf"),
)


@dataclass(frozen=True, slots=True)
class Font:
    name: str
    """What to pass to ReportLab's `setFont`."""
    letters: frozenset[str]

    def printable(self, text: str) -> str:
        """The text in letters this font has: without an accent it lacks, or else as `?`."""
        line = one_line(text)
        return line if self.letters.issuperset(line) else "".join(map(self._nearest, line))

    def width(self, text: str, size: float = 1) -> float:
        return pdfmetrics.stringWidth(text, self.name, size)

    def fit(self, text: str, width: float, *, size: float, smallest: float) -> Fitted:
        """One printable line, and its size, that keep the text within `width`."""
        return fit(self.printable(text), width, self.width, size=size, smallest=smallest)

    def _nearest(self, letter: str) -> str:
        choices = (letter, unicodedata.normalize("NFKD", letter)[0], "-" if letter == "−" else "?")
        return next(choice for choice in choices if choice in self.letters)


@dataclass(frozen=True, slots=True)
class Fonts:
    regular: Font
    bold: Font


@cache
def fonts(folders: tuple[Path, ...] = FOLDERS) -> Fonts:
    """The best family on this computer, registered with ReportLab."""
    files = {
        path.name.lower(): path for folder in folders for path in folder.rglob("*.[tT][tT][fF]")
    }
    for regular, bold in FAMILIES:
        try:
            return Fonts(_register(files[regular]), _register(files[bold]))
        except (KeyError, TTFError):
            continue
    raise LookupError("No font was found for PDFs. Install DejaVu Sans.")


def _register(path: Path) -> Font:
    font = TTFont(path.stem.replace(" ", "-"), str(path))
    pdfmetrics.registerFont(font)
    return Font(font.fontName, frozenset(map(chr, font.face.charToGlyph)))
