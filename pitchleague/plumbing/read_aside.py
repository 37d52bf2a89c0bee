"""Lets a table's request show something that is slow to work out, without working it out.

Under `serve` another process does that. A request that cannot have the answer soon is given the
last one, or none, and the pad's next poll brings it.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Any, TypeVar

from django.core.cache import cache
from django.db import close_old_connections

Read = TypeVar("Read")

PATIENCE_SECONDS = 0.2
KEPT_SECONDS = 10

CALL_ASIDE: list[Callable[..., Any]] = []
"""The tables' process puts here what calls a function in another."""

_asking = ThreadPoolExecutor(1, thread_name_prefix="aside")
_asked: dict[str, Future[None]] = {}
_changing, _waiting = Lock(), Lock()


def read_aside(read: Callable[[Any], Read], row: Any, *, default: Read) -> Read:
    """`read(row)`, for a function of a module and a model's instance."""
    if not CALL_ASIDE:
        return read(row)
    key = f"aside:{read.__module__}.{read.__name__}:{row.pk}"
    with _changing:
        asked = _asked[key] = _asked.get(key) or _asking.submit(_ask, key, read, row)
    if _waiting.acquire(blocking=False):  # Only one of the tables' threads ever waits.
        wait([asked], PATIENCE_SECONDS)
        _waiting.release()
    answer: Read = cache.get(key, default)
    return answer


def _ask(key: str, read: Callable[[Any], object], row: Any) -> None:
    try:
        cache.set(key, CALL_ASIDE[0](_read, read, row), KEPT_SECONDS)
    finally:
        with _changing:
            del _asked[key]


def _read(read: Callable[[Any], Read], row: Any) -> Read:
    close_old_connections()
    return read(row)
