"""Making a name fit its box, whatever measures the letters."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

Measure = Callable[[str], float]
"""The width of a text set at size 1."""


@dataclass(frozen=True, slots=True)
class Fitted:
    lines: tuple[str, ...]
    size: float


def fit(
    text: str, width: float, measure: Measure, *, size: float, smallest: float, wrap: bool = False
) -> Fitted:
    """Shrink the text as far as `smallest`, then break it in two if it may `wrap`, then cut it."""
    text = one_line(text)
    natural = measure(text)
    if natural * smallest <= width:
        return Fitted((text,), min(size, width / natural) if natural else size)
    lines = _halves(text, width / smallest, measure) if wrap else (text,)
    return Fitted(tuple(_cut(line, width / smallest, measure) for line in lines), smallest)


def one_line(text: str) -> str:
    """The text with composed accents, and without what XML or a PDF cannot hold."""
    composed = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(c for c in composed if unicodedata.category(c) not in {"Cc", "Cs", "Cn"})


def _halves(text: str, width: float, measure: Measure) -> tuple[str, ...]:
    first, ampersand, second = text.partition(" & ")
    if ampersand:
        # Each partner keeps a line, so that a cut never loses one of them.
        return first, f"& {second}"
    breaks = [at for at, letter in enumerate(text) if letter == " " and measure(text[:at]) <= width]
    at = breaks[-1] if breaks else _letters_within(text, width, measure)
    return text[:at], text[at:].lstrip()


def _cut(text: str, width: float, measure: Measure) -> str:
    if measure(text) <= width:
        return text
    return text[: _letters_within(text, width - measure("…"), measure)].rstrip() + "…"


def _letters_within(text: str, width: float, measure: Measure) -> int:
    return bisect_right(range(1, len(text) + 1), width, key=lambda count: measure(text[:count]))
