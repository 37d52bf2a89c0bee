"""`/healthz`: whether the database, the broker and the worker are alive."""

import time
from functools import cache

from django.conf import settings
from django.core.cache import caches
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from redis import Redis, RedisError

HEARTBEAT_KEY = "pitchleague:heartbeat"
LONGEST_SILENCE_SECONDS = 60


def record_heartbeat() -> None:
    """Leave a mark where the web server can see it: in Redis, or else in its own memory."""
    if settings.REDIS_URL:
        _redis(settings.REDIS_URL).set(HEARTBEAT_KEY, time.time())
    else:
        caches["health"].set(HEARTBEAT_KEY, time.time(), timeout=None)


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only a lost database is a 503. Without the rest, scoring and every page still work."""
    broker, heartbeat = _broker_and_heartbeat()
    silence = None if heartbeat is None else max(0, round(time.time() - heartbeat))
    parts = {
        "database": "ok" if _database_answers() else "down",
        "broker": broker,
        "worker": "ok" if silence is not None and silence < LONGEST_SILENCE_SECONDS else "down",
    }
    if parts["database"] == "down":
        status = "down"
    else:
        status = "degraded" if "down" in parts.values() else "ok"
    report = {"status": status, **parts, "heartbeat_age": silence, "release": settings.RELEASE}
    return JsonResponse(report, status=503 if status == "down" else 200)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def _broker_and_heartbeat() -> tuple[str, float | None]:
    if not settings.REDIS_URL:
        return "none", caches["health"].get(HEARTBEAT_KEY)
    try:
        heartbeat = _redis(settings.REDIS_URL).get(HEARTBEAT_KEY)
    except RedisError:
        return "down", None
    return "ok", float(heartbeat) if isinstance(heartbeat, bytes) else None


@cache
def _redis(url: str) -> Redis:
    return Redis.from_url(url, **settings.REDIS_TIMEOUTS)
