"""What every benchmark uses: a throwaway database, a stopwatch and a report."""

import contextlib
import os
import statistics
import tempfile
import time

import django
from django.core.management import call_command


@contextlib.contextmanager
def throwaway_site(**variables):
    """Set Django up in this process, with the product's own settings and an empty database.

    Import models only inside the block.
    """
    with tempfile.TemporaryDirectory(prefix="pitchleague-bench-") as folder:
        os.environ.update(
            {
                "DJANGO_SETTINGS_MODULE": "pitchleague.settings",
                "PITCHLEAGUE_DATA_DIR": folder,
                "PITCHLEAGUE_URL": "http://testserver",  # The host of Django's test client.
                "DATABASE_URL": "",
                "REDIS_URL": "",
                **variables,
            }
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield folder


def median_seconds(work, *, runs=5, before=lambda: None):
    """The median time of `work()`. `before()` runs ahead of each, off the clock."""
    times = []
    for _ in range(runs):
        before()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


class Report:
    """Prints each figure beside its target. End with `sys.exit(report.exit_status)`."""

    def __init__(self, title):
        self.exit_status = 0
        print(f"\n{title}", flush=True)

    def at_most(self, name, value, target, unit=""):
        self._judge(name, value, unit, f"at most {target:,g}", met=value <= target)

    def at_least(self, name, value, target, unit=""):
        self._judge(name, value, unit, f"at least {target:,g}", met=value >= target)

    def note(self, name, value, unit="", remark=""):
        """A figure that has no target."""
        figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        print(f"  {name:<60} {figure:>9} {unit:<8} {remark}".rstrip(), flush=True)

    def _judge(self, name, value, unit, target, *, met):
        self.note(name, value, unit, f"{target:<18} {'ok' if met else 'MISSED'}")
        if not met:
            self.exit_status = 1
