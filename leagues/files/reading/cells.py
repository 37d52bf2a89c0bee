"""What sort of thing a cell holds, judged from its text alone."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum

from leagues.files.reading.values import both_scores, is_date, whole_number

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
