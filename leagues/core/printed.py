"""Which of a laptop's addresses is on the cards and posters that have been printed."""

from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.utils.text import slugify

from leagues.models import Club, Competition
from pitchleague.plumbing.hall import hall_url
from pitchleague.plumbing.notes import read_note, read_notes, write_note
from scoring.engine import Refusal


class Outdated(NamedTuple):
    note: str
    what: str
    path: str
    urls: list[str]


def note_printing(
    scope: Club | Competition | None,
    what: str,
    path: str,
    parts: Iterable[object] = ("",),
    among: Iterable[object] | None = None,
) -> None:
    """Call it before making something to print. `path` prints it all again.

    `parts` are what can be printed singly, such as the tables of a set of cards.
    Where parts can go out of use, `among` is all that are still in use.
    """
    if not settings.HALL:
        return
    if not (url := hall_url()):
        raise Refusal(
            "This laptop is on no network, so there is no address to print. "
            "Join the hall’s wifi, and then try again."
        )
    owner = f"{type(scope).__name__}-{scope.pk}" if scope else "site"
    name = slugify(f"printed-{owner}-{what}")
    urls = read_note(name).get("urls", {}) | dict.fromkeys(map(str, parts), url)
    if among is not None:
        urls = {part: urls[part] for part in map(str, among) if part in urls}
    page = scope.get_absolute_url() if scope else ""
    title = f"{what} of {scope}" if scope else what
    write_note(name, {"what": title, "scope": page, "path": path, "urls": urls})


def outdated_printing(clubs: Iterable[Club]) -> list[Outdated]:
    """What was printed with another address, for the site, these clubs and what they still play."""
    url = hall_url()
    notes = {
        name: (note, others)
        for name, note in read_notes("printed-").items()
        if url and (others := sorted(set(note["urls"].values()) - {url}))
    }
    if not notes:
        return []
    running = Competition.objects.filter(club__in=clubs, archived=False).select_related("club")
    scopes: list[Club | Competition] = [*clubs, *running]
    pages = {"", *(scope.get_absolute_url() for scope in scopes)}
    return [
        Outdated(name, note["what"], note["path"], others)
        for name, (note, others) in notes.items()
        if note["scope"] in pages
    ]


def forget_printing(printed: Outdated) -> None:
    write_note(printed.note, {})
