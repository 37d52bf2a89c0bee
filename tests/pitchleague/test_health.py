import time

import pytest
from django.db import OperationalError, connection

from pitchleague.health import HEARTBEAT_KEY
from pitchleague.tasks import heartbeat

pytestmark = pytest.mark.django_db


def health(client):
    response = client.get("/healthz")
    report = response.json()
    return response.status_code, *(
        report[key] for key in ("status", "database", "broker", "worker")
    )


def test_without_redis_the_worker_is_the_servers_own_thread(client):
    assert health(client) == (200, "degraded", "ok", "none", "down")

    heartbeat()

    assert health(client) == (200, "ok", "ok", "none", "ok")


def test_a_silent_worker_or_a_dead_broker_is_reported_but_is_no_outage(client, settings, redis):
    settings.REDIS_URL = redis.url
    heartbeat()
    assert health(client) == (200, "ok", "ok", "ok", "ok")

    redis.client.set(HEARTBEAT_KEY, time.time() - 120)
    assert health(client) == (200, "degraded", "ok", "ok", "down")

    redis.kill()
    assert health(client) == (200, "degraded", "ok", "down", "down")


def test_a_dead_database_is_an_outage(client):
    def fail(*query):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert health(client)[:3] == (503, "down", "down")
