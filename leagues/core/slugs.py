"""Short, permanent addresses made from names."""

from collections.abc import Collection
from itertools import count

from django.utils.text import slugify

from scoring.engine import Refusal

# A competition lives at /c/<club>/<slug>/, beside the club's own pages.
CLUB_PAGES = frozenset(
    {"join", "manage", "pair", "player", "players", "ratings", "rules", "statistics"}
)
_LONGEST = 50


def choose_slug(name: str, wanted: str, *, taken: Collection[str], fallback: str) -> str:
    """The slug that was asked for or, with none, the first free one that fits the name."""
    if wanted:
        if wanted != slugify(wanted) or len(wanted) > _LONGEST:
            raise Refusal(
                f"“{wanted}” cannot be an address: use up to {_LONGEST} small letters, "
                "digits and hyphens."
            )
        if wanted in taken:
            raise Refusal(f"The address “{wanted}” is taken. Choose another.")
        return wanted
    stem = slugify(name)[: _LONGEST - 6].strip("-_") or fallback
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in candidates if slug not in taken)
