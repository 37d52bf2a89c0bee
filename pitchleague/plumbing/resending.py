"""What a view can say about its form being sent twice. See pitchleague/sent_once.py."""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from django.http import HttpResponse

View = TypeVar("View")


def once_within(period: timedelta) -> Callable[[View], View]:
    """For a form that people go back to and send unchanged, meaning "another one"."""

    def mark(view: View) -> View:
        view.once_within = period  # type: ignore[attr-defined]
        return view

    return mark


def safe_to_repeat(view: View) -> View:
    """Run the view for every send: it only looks something up, or it spots repeats itself."""
    return once_within(timedelta(0))(view)


def acted(response: HttpResponse) -> HttpResponse:
    """Mark the answer to a form that did its work and yet does not redirect."""
    response.acted = True  # type: ignore[attr-defined]
    return response
