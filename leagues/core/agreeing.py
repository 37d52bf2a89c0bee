"""Saying what an action will change, before it does.

The action runs, works out its own effects in words and calls `check_agreed`. Unless those are the
words that the organiser has read, it is rolled back and they are shown them. So what is said is
always what is done.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponseBase

from leagues.core.access import go_back
from leagues.core.views import render_page
from leagues.models import Club, Competition

# None where nobody is there to ask, as in a command.
_agreed: ContextVar[str | None] = ContextVar("agreed", default=None)


class NotAgreed(Exception):
    """Its message says what the action would change."""

    def __init__(self, words: str, title: str, instead: tuple[str, str] | None) -> None:
        super().__init__(words)
        self.title, self.instead = title, instead


@contextmanager
def agreeing_to(words: str | None) -> Iterator[None]:
    token = _agreed.set(words)
    try:
        yield
    finally:
        _agreed.reset(token)


def check_agreed(
    words: str, title: str = "This changes the schedule", instead: tuple[str, str] | None = None
) -> None:
    """Call it inside the action's transaction. `instead` is a better step's label and address."""
    if _agreed.get() not in (None, words):
        raise NotAgreed(words, title, instead)


def asking_before_changes(
    request: HttpRequest, scope: Club | Competition, respond: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """Wraps an organiser's pages. The question carries the form, to send it again with a yes."""
    try:
        with agreeing_to(request.POST.get("agreed", "")):
            return respond()
    except NotAgreed as changes:
        posted = [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name not in {"csrfmiddlewaretoken", "agreed"}
        ]
        back = go_back(request, request.get_full_path())["Location"]  # A button has no page.
        shown = {"changes": changes, "posted": posted, "again": "agreed" in request.POST}
        return render_page(request, scope, "agree", title=changes.title, back=back, **shown)
