"""Whole numbers as people and spreadsheets write them."""

import re
import unicodedata
from decimal import Decimal

LARGEST = 1_000_000

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-|-(.+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}[, ]\d{3}", re.ASCII)
# 1.000 is left out: it is one in Boston and a thousand in Berlin.
_DECIMAL = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)\d{1,9}([.,]\d{1,20})?(e[+-]?\d{1,2})?", re.ASCII)
_SEVERAL = re.compile(r"(\(\d+\)|-?\d+) ?(?:[-:/,]|to) ?(\(\d+\)|-?\d+)")


def whole_number(text: str) -> int | None:
    """`-3`, `−3`, `(3)`, `3-` and `-3.0` are all minus three. None if it is not a whole number."""
    if len(text) < 7 and text.isascii() and text.isdigit():
        return int(text)
    text, sign = _plain(text).removeprefix("+"), 1
    if negative := _NEGATIVE.fullmatch(text):
        text, sign = "".join(negative.groups("")).strip(), -1
    if _GROUPED.fullmatch(text):
        text = text[:-4] + text[-3:]
    if not _DECIMAL.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    return sign * int(number) if number == int(number) and number < LARGEST else None


def both_scores(text: str) -> tuple[str, str] | None:
    """The halves of `11-7` or `11 to -3`."""
    scores = _SEVERAL.fullmatch(_plain(text))
    return (scores[1], scores[2]) if scores else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES).lower()
