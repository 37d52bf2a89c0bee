"""Lets a long write ask for a process of its own, which pitchleague/lanes.py then starts.

There it holds up no page, no page makes it keep its locks longer, and its memory is given back.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_offered = ContextVar("own_process_is_offered", default=False)


class OwnProcessWanted(BaseException):
    """Not an `Exception`, which Django would answer with an error page."""


def restart_in_own_process() -> None:
    """Under `serve`, the request begins again there, so call this before it changes anything."""
    if _is_offered.get():
        raise OwnProcessWanted


@contextmanager
def offered() -> Iterator[None]:
    """For a caller that catches `OwnProcessWanted`."""
    token = _is_offered.set(True)
    try:
        yield
    finally:
        _is_offered.reset(token)
