"""What every benchmark uses: a throwaway database, a stopwatch and a report."""

import contextlib
import os
import statistics
import tempfile
import time

import django
from django.core.management import call_command

from tests.benchmarks.gauge import Gauge

# A time is judged only while other programs use at most this much of a core.
MOST_OTHER_CORES = 0.3
TIMED_UNITS = {"s", "ms", "a second", "times"}
NO_VERDICT = 3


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
    """Prints each figure beside its target. End with `sys.exit(report.exit_status)`.

    A figure in one of `TIMED_UNITS` also gets the cores that other programs used since the last
    such figure, or since `gauge.restart()`.
    """

    def __init__(self, title):
        self.exit_status = 0
        self.gauge = Gauge()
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
        others = self.gauge.cores() if unit in TIMED_UNITS else None
        busy = others is not None and others > MOST_OTHER_CORES
        verdict = "no verdict" if busy else "ok" if met else "MISSED"
        reading = "" if others is None else f"(other programs: {others:.2f} of a core)"
        self.note(name, value, unit, f"{target:<18} {verdict:<10} {reading}")
        if busy:
            self.exit_status = self.exit_status or NO_VERDICT
        elif not met:
            self.exit_status = 1
