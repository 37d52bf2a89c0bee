"""Making a name fit its box, whatever measures the letters."""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

Measure = Callable[[str], float]
"""The width of a text set at size 1."""

LAST_SQUEEZE = 0.75
"""How much further a name on two lines shrinks, rather than lose its end."""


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
    if not wrap:
        return Fitted((_cut(text, width / smallest, measure),), smallest)
    lines = _halves(text, measure)
    size = max(min(smallest, width / max(map(measure, lines))), smallest * LAST_SQUEEZE)
    return Fitted(tuple(_cut(line, width / size, measure) for line in lines), size)


def one_line(text: str) -> str:
    """The text with composed accents, and without what XML or a PDF cannot hold."""
    composed = unicodedata.normalize("NFC", " ".join(text.split()))
    if composed.isprintable():
        return composed
    return "".join(c for c in composed if unicodedata.category(c) not in {"Cc", "Cs", "Cn"})


def _halves(text: str, measure: Measure) -> tuple[str, str]:
    first, ampersand, second = text.partition(" & ")
    if ampersand:
        # Each partner keeps a line, so that a cut never loses one of them.
        return first, f"& {second}"
    breaks = [at for at, letter in enumerate(text) if letter == " "] or [len(text) // 2]
    at = min(breaks, key=lambda at: max(measure(text[:at]), measure(text[at:])))
    return text[:at], text[at:].lstrip()


def _cut(text: str, width: float, measure: Measure) -> str:
    if round(measure(text) - width, 6) <= 0:
        return text
    counts = range(1, len(text) + 1)
    kept = bisect_right(counts, width - measure("…"), key=lambda count: measure(text[:count]))
    return text[:kept].rstrip() + "…"
