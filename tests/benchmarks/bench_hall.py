"""64 tables at ten times the real pace and 1,000 phones, on PostgreSQL, Redis and two processes."""

import sys
import tempfile

from tests.benchmarks import hall
from tests.benchmarks.harness import Report
from tests.services.installation import Installation
from tests.services.processes import Postgres, Redis


def main():
    report = Report("A hosted hall: 64 tables and 1,000 phones, for half a minute")
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis() as redis:
        site = Installation(folder, DATABASE_URL=postgres.create_database(), REDIS_URL=redis.url)
        scene = hall.prepare(site)
        with site.server("--workers", "2") as server, site.worker(), site.beat():
            hall.measure(report, site, scene, server, phones=1000, save_ms=50)
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
