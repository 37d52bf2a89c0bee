"""Has a writer that waits for SQLite's lock keep trying every few milliseconds.

SQLite keeps no queue, and its own waits grow to 100 ms. So whoever has waited longest is the
likeliest to sleep through the gap between two batches of an import, again and again.
"""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

# SQLite's first three waits are of 1, 2 and 5 ms.
_ONE_TRY_MS = 8
_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


def wait_in_short_steps(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "sqlite" and _keep_trying not in connection.execute_wrappers:
        # First, since `execute_wrapper` removes the last when its block ends.
        connection.execute_wrappers.insert(0, _keep_trying)


def _keep_trying(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    database = context["connection"].connection
    if many or database.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, params, many, context)
    [(timeout_ms,)] = database.execute("PRAGMA busy_timeout")
    deadline = time.monotonic() + timeout_ms / 1000
    database.execute(f"PRAGMA busy_timeout = {min(timeout_ms, _ONE_TRY_MS)}")
    try:
        while True:
            try:
                return execute(sql, params, many, context)
            except OperationalError as error:
                code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
                if code != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                    raise
    finally:
        database.execute(f"PRAGMA busy_timeout = {timeout_ms}")
