"""What a cell holds: dates, whole numbers and outcomes, as people and spreadsheets write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from django.db.models import TextChoices

from scoring.engine.wording import quoted

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_TIME = re.compile(
    r"(?:t|\s|\sat\s)\d{1,2}(:\d\d(:\d\d(\.\d+)?)?|(?= ?[ap]\.?m))"
    r" ?([ap]\.?m\.?)? ?(z|utc|[+-]\d\d:?\d\d)?$"
)
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\b(of|the)\b")
_PIECE = re.compile(r"[0-9]+|[^\W\d]+")
_SERIAL = re.compile(r"([2-7][0-9]{4})(\.[0-9]+)?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})")
_SERIAL_ZERO = date(1899, 12, 30)
YEARS = range(1900, 2200)

_LARGEST = 1_000_000

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-|-(.+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}[, ]\d{3}", re.ASCII)
# 1.000 is left out: it is one in Boston and a thousand in Berlin.
_DECIMAL = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)\d{1,9}([.,]\d{1,20})?(e[+-]?\d{1,2})?", re.ASCII)
_SEVERAL = re.compile(r"(\(\d+\)|-?\d+) ?(?:[-:/,]|to) ?(\(\d+\)|-?\d+)")
# What people write in a cell to say that it is empty.
NOTHING = frozenset({"", "-", "--", "–", "—", "n/a", "na", "nan", "null", "none", "?"})
ABSENT = NOTHING | {"x", "bye", "dnp", "abs", "absent", "off"}
# Whether a side won, lost or drew.
OUTCOMES = {
    **dict.fromkeys(("w", "won", "win"), "won"),
    **dict.fromkeys(("l", "lost", "loss", "lose"), "lost"),
    **dict.fromkeys(("t", "d", "tie", "tied", "draw", "drawn", "drew"), "drew"),
}
VERSUS = re.compile(r" (?:v|vs|versus|@)\.? |(?<=\d)vs?(?=\d)", re.IGNORECASE)

_ERROR = re.compile(r"#[A-ZÀ-Þ¡¿][A-ZÀ-Þ0-9/_ ]*[!?]|#N/[AD]|#NV|#{3,}|Err:\d{3}")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PHONE = re.compile(r"\+?[\d ().-]{7,}")
_AMOUNT = re.compile(r"-?[$£€]? ?\d{0,6}[.,]?\d{1,20} ?[%€]?")


class Order(TextChoices):
    MONTH_FIRST = "month-first", "The month: 1/2 is January 2"
    DAY_FIRST = "day-first", "The day: 1/2 is 1 February"


class _Written(NamedTuple):
    """Where `either_way` is set, the month is whichever came first."""

    year: int | None
    month: int
    day: int
    either_way: bool = False


@dataclass(frozen=True)
class Dates:
    """Each text is in `found` or in `problems`."""

    found: dict[str, date]
    problems: dict[str, str]
    # A date that could be read both ways, when nothing in the file says which is meant.
    ambiguous: str | None
    # The year that was given to the first date without one.
    assumed_year: int | None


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
    return sign * int(number) if number == int(number) and number < _LARGEST else None


def both_scores(text: str) -> tuple[str, str] | None:
    """The halves of `11-7` or `11 to -3`."""
    scores = _SEVERAL.fullmatch(_plain(text))
    return (scores[1], scores[2]) if scores else None


def is_date(text: str) -> bool:
    return _parse(text) is not None


def read_dates(
    texts: Iterable[str], *, order: Order | None, year: int | None, today: date
) -> Dates:
    """A file's dates are read together, since one can settle the order or year of the rest."""
    written = {text: _parse(text) for text in dict.fromkeys(texts) if text}
    numeric = {text: parts for text, parts in written.items() if parts and parts.either_way}
    order = order or _evident_order(numeric.values())
    doubtful = (text for text, (_, a, b, _) in numeric.items() if a != b and max(a, b) <= 12)
    ambiguous = None if order else next(doubtful, None)
    found: dict[str, date] = {}
    problems: dict[str, str] = {}
    assumed_year = previous = None
    for text, parts in written.items():
        try:
            if parts is None:
                raise ValueError(text)
            stated, month, day, either_way = parts
            if either_way and (order == Order.DAY_FIRST or (order is None and month > 12)):
                month, day = day, month
            if stated is None and previous is None:
                stated = assumed_year = year or today.year - ((month, day) > today.timetuple()[1:3])
            previous = found[text] = _dated(stated, month, day, previous)
        except ValueError:
            way = f" with the {order.replace('-', ' ')}" if order and text in numeric else ""
            problems[text] = f"{quoted(text)} is not a date{way}. Write it like 2025-01-31."
    return Dates(found, problems, ambiguous, assumed_year)


def _dated(year: int | None, month: int, day: int, previous: date | None) -> date:
    if year is None and previous is not None:
        # The nearest such day, so that a season runs on from December into January.
        months_on = month - previous.month
        year = previous.year + (months_on < -5) - (months_on > 6)
    if year is None or year not in YEARS:
        raise ValueError(year)
    return date(year, month, day)


def _evident_order(dates: Iterable[_Written]) -> Order | None:
    """The way that the first date which can be read only one way is written."""
    for _, first, second, _ in dates:
        if (first > 12) != (second > 12):
            return Order.DAY_FIRST if first > 12 else Order.MONTH_FIRST
    return None


def _parse(text: str) -> _Written | None:
    if len(text) > 60:
        return None
    text = unicodedata.normalize("NFKC", text).lower()
    if serial := _SERIAL.fullmatch(text):
        return _Written(*(_SERIAL_ZERO + timedelta(days=int(serial[1]))).timetuple()[:3])
    if compact := _COMPACT.fullmatch(text):
        return _Written(int(compact[1]), int(compact[2]), int(compact[3]))
    pieces = _PIECE.findall(_ORDINAL.sub("", _WEEKDAY.sub("", _TIME.sub("", text))))
    digits = [piece for piece in pieces if piece.isascii() and piece.isdigit() and len(piece) < 5]
    words = [piece for piece in pieces if piece not in digits]
    if not words:
        return _from_numbers(digits)
    months = [n for n, name in enumerate(_MONTHS, start=1) if name.startswith(words[0])]
    if len(words) > 1 or len(words[0]) < 3 or not months or len(digits) not in {1, 2}:
        return None
    day, *rest = digits[::-1] if len(digits[0]) == 4 else digits
    return _Written(_year(rest[0]) if rest else None, months[0], int(day)) if len(day) < 3 else None


def _from_numbers(digits: list[str]) -> _Written | None:
    match digits:
        case [year, month, day] if len(year) == 4:
            return _Written(int(year), int(month), int(day))
        case [first, second, *rest] if len(rest) < 2 and max(int(first), int(second)) <= 31:
            return _Written(_year(rest[0]) if rest else None, int(first), int(second), True)
    return None


def _year(digits: str) -> int:
    year = int(digits)
    return year + (1900 if year >= 70 else 2000) if len(digits) == 2 else year


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES).lower()


class Content(StrEnum):
    EMPTY = "empty"
    TEXT = "text"
    NUMBER = "number"
    # Two numbers, as in 11-7. It may also be a date without its year.
    PAIR = "pair"
    DATE = "date"
    EMAIL = "email"
    PHONE = "phone"

    @property
    def is_value(self) -> bool:
        """Anything but words, which can be either a heading or a name."""
        return self not in {Content.EMPTY, Content.TEXT}


def is_error(text: str) -> bool:
    """Such as #REF!, which a spreadsheet shows for a formula that failed."""
    return text.startswith(("#", "Err:")) and _ERROR.fullmatch(text) is not None


def content_of(text: str) -> Content:
    text = text[:250]
    if text.lower() in ABSENT or is_error(text):
        return Content.EMPTY
    if whole_number(text) is not None:
        return Content.NUMBER
    if (pair := both_scores(text)) and max(map(len, pair)) < 4:
        return Content.PAIR
    if is_date(text):
        return Content.DATE
    if _EMAIL.fullmatch(text):
        return Content.EMAIL
    if _PHONE.fullmatch(text) and (text.isdigit() or not _AMOUNT.fullmatch(text)):
        return Content.PHONE
    return Content.NUMBER if _AMOUNT.fullmatch(text) else Content.TEXT


def usual_content(texts: Iterable[str]) -> Content:
    """What most of a column's filled cells hold."""
    found = Counter(map(content_of, texts))
    del found[Content.EMPTY]
    return max(found, key=found.__getitem__, default=Content.EMPTY)
