"""Names as people type them: when two are the same, which comes first, and their slugs."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from itertools import count
from typing import Generic, TypeVar

from django.utils.text import slugify
from pyuca import Collator

from leagues.limits import NAME_LENGTH
from scoring.engine import Refusal

T = TypeVar("T")

# Terminal colours, control characters, and the invisible marks that web pages leave in a paste.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff"
    r"\ud800-\udfff\ufffe\uffff]"
)
_TYPOGRAPHY = str.maketrans("’‘ʼ“”–—‐‑", "'''\"\"----")

# A competition lives at /c/<club>/<slug>/, beside the club's own pages.
CLUB_PAGES = frozenset(
    {"join", "manage", "pair", "player", "players", "ratings", "rules", "statistics"}
)
_LONGEST_SLUG = 50


def tidy(text: str) -> str:
    """One line with single spaces and nothing invisible, the same whichever keyboard typed it."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def clean_name(text: str) -> str:
    name = tidy(text)
    if not name:
        raise Refusal("A name cannot be empty.")
    if len(name) > NAME_LENGTH:
        raise Refusal(f"“{name[:30]}…” is too long: a name has at most {NAME_LENGTH} characters.")
    return name


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, or the style of quotes and dashes."""
    return tidy(name).translate(_TYPOGRAPHY).casefold()


class NameIndex(Generic[T]):
    """Finds things by name. An exact spelling wins, since 1.0.0 could store two with one key."""

    def __init__(self, items: Iterable[T], name: Callable[[T], str] = str) -> None:
        self._by_spelling = {name(item): item for item in items}
        self._by_key = {name_key(spelt): item for spelt, item in self._by_spelling.items()}

    def get(self, name: str) -> T | None:
        return self._by_spelling.get(name) or self._by_key.get(name_key(name))


def in_name_order(items: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """Adam, bob, Émile, Zed. Use it in place of `order_by`, on which the databases disagree."""
    return sorted(items, key=lambda item: sort_key(name(item)))


@lru_cache(maxsize=20_000)
def sort_key(name: str) -> tuple[int, ...]:
    return tuple(_collator().sort_key(name))


def division_sort_key(name: str) -> tuple[int, tuple[int, ...]]:
    """As for any name, except that "Pool 10" follows "Pool 9"."""
    return len(name) if name[-1:].isdigit() else 0, sort_key(name) if name else ()


def choose_slug(name: str, wanted: str, *, taken: Collection[str], fallback: str) -> str:
    """The slug that was asked for or, with none, the first free one that fits the name."""
    if wanted:
        if wanted != slugify(wanted) or len(wanted) > _LONGEST_SLUG:
            raise Refusal(
                f"“{wanted}” cannot be an address: use up to {_LONGEST_SLUG} small letters, "
                "digits and hyphens."
            )
        if wanted in taken:
            raise Refusal(f"The address “{wanted}” is taken. Choose another.")
        return wanted
    stem = slugify(name)[: _LONGEST_SLUG - 6].strip("-_") or fallback
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


@cache
def _collator() -> Collator:
    """Made on first use, because reading its table takes a third of a second."""
    return Collator()
