"""`/healthz`: whether the database, the data folder, the broker and the worker are usable."""

import secrets
import sqlite3
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import caches
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache

from pitchleague.plumbing.files import discard
from pitchleague.running import SITE_HEADER

if TYPE_CHECKING:
    from redis import Redis

HEARTBEAT_KEY = "pitchleague:heartbeat"
OLDEST_HEARTBEAT_SECONDS = 60


def record_heartbeat() -> None:
    """Store the time where the web server can read it: in Redis, or else in its own memory."""
    if settings.REDIS_URL:
        _redis(settings.REDIS_URL).set(HEARTBEAT_KEY, time.time())
    else:
        caches["health"].set(HEARTBEAT_KEY, time.time(), timeout=None)


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only a database that cannot save is a 503. Without the rest, scoring still works."""
    broker, heartbeat = _broker_and_heartbeat()
    age = None if heartbeat is None else max(0, round(time.time() - heartbeat))
    parts = {
        "database": _database_state(),
        "data_folder": "ok" if can_write_in(settings.DATA_DIR) else "read-only",
        "broker": broker,
        "worker": "ok" if age is not None and age < OLDEST_HEARTBEAT_SECONDS else "down",
    }
    if parts["database"] != "ok":
        status = "down"
    else:
        status = "degraded" if {"down", "read-only"} & set(parts.values()) else "ok"
    report = {"status": status, **parts, "heartbeat_age": age, "release": settings.RELEASE}
    code = 503 if status == "down" else 200
    return JsonResponse(report, status=code, headers={SITE_HEADER: site_id()})


def site_id() -> str:
    """Tells this data folder's server from any other program, and from a copied folder's."""
    return salted_hmac(__name__, str(settings.DATA_DIR.resolve()), algorithm="sha256").hexdigest()


def _database_state() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return "down"
    return "ok" if _database_takes_writes() else "read-only"


def _database_takes_writes() -> bool:
    """Tries a write that changes nothing, without waiting behind another writer."""
    sqlite, config = connection.vendor == "sqlite", connection.settings_dict
    if sqlite and not can_write_in(Path(config["NAME"]).parent):
        return False
    with connection.cursor() as cursor:
        try:
            if sqlite:
                cursor.execute("PRAGMA busy_timeout = 0")
            cursor.execute("DELETE FROM django_migrations WHERE 1 = 0")
        except DatabaseError as error:
            return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        finally:
            if sqlite:
                cursor.execute(f"PRAGMA busy_timeout = {config['OPTIONS']['timeout'] * 1000}")
    return True


def can_write_in(folder: Path) -> bool:
    # Not `tempfile`, which on Windows tries two billion names in a folder that refuses them all.
    probe = folder / f".probe-{secrets.token_hex(8)}"
    try:
        probe.write_bytes(b"?")  # A full disk still takes an empty file.
    except OSError:
        return False
    finally:
        discard(probe)
    return True


def _broker_and_heartbeat() -> tuple[str, float | None]:
    if not settings.REDIS_URL:
        return "none", caches["health"].get(HEARTBEAT_KEY)
    from redis import RedisError

    try:
        heartbeat = _redis(settings.REDIS_URL).get(HEARTBEAT_KEY)
    except RedisError:
        return "down", None
    return "ok", float(heartbeat) if isinstance(heartbeat, bytes) else None


@cache
def _redis(url: str) -> "Redis":
    from redis import Redis  # It takes 6 MB, and a laptop has no Redis.

    return Redis.from_url(url, **settings.REDIS_TIMEOUTS)
