"""Keeps the latest version of something that is slow to make, in this process's memory."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from threading import RLock
from typing import TypeVar

from django.core.cache import cache
from django.core.cache.backends.locmem import LocMemCache

Made = TypeVar("Made")

KEPT_SECONDS = 3600
MOST_BYTES = 24 * 1024 * 1024

_lock_for = lru_cache(maxsize=1024)(lambda key: RLock())


def made_once(name: str, version: object, make: Callable[[], Made]) -> Made:
    """Those who ask while it is being made wait for it. Check who may read it before asking.

    `name` must tell apart all that different people are shown. `version` changes whenever the
    result does. Read it before the rows that `make` reads, so that it is never newer than they are.
    """
    key = f"made:{hashlib.blake2b(name.encode(), digest_size=12).hexdigest()}"
    kept: tuple[object, Made] | None = cache.get(key)
    if kept is None or kept[0] != version:
        with _lock_for(key):
            kept = cache.get(key)
            if kept is None or kept[0] != version:
                kept = version, make()
                cache.set(key, kept, KEPT_SECONDS)
    return kept[1]


class BoundedCache(LocMemCache):
    """Django bounds only the number of entries, and one of ours can take megabytes."""

    def _set(self, key: str, value: bytes, timeout: float | None = None) -> None:
        memory = vars(self)["_cache"]  # The most recently used comes first.
        if len(value) > MOST_BYTES // 2:
            self._delete(key)  # type: ignore[attr-defined]
            return
        super()._set(key, value, timeout)  # type: ignore[misc]
        excess = sum(map(len, memory.values())) - MOST_BYTES
        while excess > 0:
            excess -= len(memory[oldest := next(reversed(memory))])
            self._delete(oldest)  # type: ignore[attr-defined]
