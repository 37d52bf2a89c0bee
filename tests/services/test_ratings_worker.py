"""Ratings with a real PostgreSQL, Redis and Celery worker."""

import json

import pytest

from tests.services.installation import Installation
from tests.services.processes import wait_until

pytestmark = pytest.mark.drill


def test_ratings_lag_until_a_worker_starts_and_then_equal_the_export(tmp_path, postgres, redis):
    site = Installation(tmp_path, DATABASE_URL=postgres.create_database(), REDIS_URL=redis.url)
    results = tmp_path / "results.csv"
    results.write_text("date,side 1,score 1,side 2,score 2\n2026-01-06,Ann & Cal,11,Bea & Dov,3\n")
    site.run("import", "results", results, "--club", "elks", "--competition", "winter")

    with site.server() as server:

        def ladder():
            return json.loads(server.get("/api/v1/clubs/elks/ratings/").body)

        assert (ladder()["lagging"], ladder()["results"]) == (True, [])
        with site.worker():
            wait_until(lambda: not ladder()["lagging"], "the worker to rate the club")
        served = ladder()["results"]

    exported = json.loads(
        site.run("export", "ratings", "--club", "elks", "--format", "json").stdout
    )
    expected = [("Ann", 1508), ("Cal", 1508), ("Bea", 1492), ("Dov", 1492)]
    for rows in (served, exported):
        assert [(row["name"], row["rating"]) for row in rows] == expected
