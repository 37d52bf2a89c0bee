"""Sets a common scene by sending again the writes that its services made for an earlier test."""

from datetime import UTC, datetime
from random import Random
from unittest.mock import patch

from django.db import connection
from django.utils import timezone

_recorded = {}


def build_or_replay(name, build, clock):
    """For a scene that depends only on the hour and on which rows exist.

    It has its own luck, so a test sees the same whether or not it is the first to ask.
    """
    with patch("random._urandom", Random(name).randbytes), connection.cursor() as cursor:
        # PostgreSQL never gives an id twice, and a real commit would also run the scene's tasks.
        if connection.vendor != "sqlite" or not connection.in_atomic_block:
            build()
            return
        last_ids = frozenset(cursor.execute("SELECT * FROM sqlite_sequence WHERE seq > 0"))
        key = name, last_ids, f"{timezone.now():%Y-%m-%d %H}"
        if key not in _recorded:
            _recorded[key] = _writes_of(build), timezone.now()
            return
        writes, ended = _recorded[key]
        for sql, values, many in writes:
            (cursor.executemany if many else cursor.execute)(sql, values)
        # What the test does next must come after the scene.
        clock.behind = min(clock.behind, datetime.now(UTC) - ended)


def _writes_of(build):
    writes = []

    def record(execute, sql, values, many, context):
        if not sql.startswith("SELECT"):
            writes.append((sql, values, many))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(record):
        build()
    return writes
