"""A real Celery worker, over a real Redis."""

import pytest

from tests.services.installation import Installation


@pytest.mark.drill
def test_a_worker_computes_the_standings_that_a_result_asked_for(tmp_path, postgres, redis):
    site = Installation(tmp_path, DATABASE_URL=postgres.create_database(), REDIS_URL=redis.url)
    site.run("migrate")
    assert not site.call("set_hall", 2, 1, 0)["caught_up"]

    # With no beat there is no sweep, so only the queued tasks can do it.
    with site.worker():
        found = site.call("inspect_hall")

    assert found["equals_rebuild"]
    assert sum(found["wins"].values()) == 2
