"""How long a hand takes to save while Redis accepts connections and never answers."""

import signal
import sys
import tempfile

from tests.benchmarks.harness import Report
from tests.services.night import TABLES, HallPostgres, Night
from tests.services.processes import Redis


def main():
    report = Report("Eight tables with Redis frozen")
    with (
        tempfile.TemporaryDirectory() as folder,
        HallPostgres() as postgres,
        Redis() as redis,
        Night(folder, postgres, redis, TABLES).in_play() as night,
    ):
        redis.signal(signal.SIGSTOP)
        night.diary.seconds.clear()
        night.play_until_the_broker_has_failed_twice()
        saves = list(night.diary.seconds["save"])
        redis.signal(signal.SIGCONT)
    report.at_most(f"slowest of {len(saves)} saves", max(saves), 2, "s")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
