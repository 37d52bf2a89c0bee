"""Names as people type them."""

import unicodedata

from leagues.limits import NAME_LENGTH
from scoring.engine import Refusal


def tidy(text: str) -> str:
    """One line with single spaces, composed the same way whichever keyboard typed it."""
    visible = (" " if unicodedata.category(c) in {"Cc", "Cs"} else c for c in text)
    return " ".join(unicodedata.normalize("NFC", "".join(visible)).split())


def clean_name(text: str) -> str:
    name = tidy(text)
    if not name:
        raise Refusal("A name cannot be empty.")
    if len(name) > NAME_LENGTH:
        raise Refusal(f"“{name[:30]}…” is too long: a name has at most {NAME_LENGTH} characters.")
    return name


def name_key(name: str) -> str:
    """Two names with the same key are the same name."""
    return tidy(name).casefold()
