"""64 tables at ten times the real pace and 250 phones, on `pitchleague serve` with no settings."""

import sys
import tempfile

from tests.benchmarks import hall
from tests.benchmarks.harness import Report
from tests.services.installation import Installation


def main():
    report = Report("A laptop in the hall: 64 tables and 250 phones, for half a minute")
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(folder)
        scene = hall.prepare(site)
        with site.server() as server:
            hall.measure(report, site, scene, server, phones=250)
            report.at_most("memory of the server's processes", hall.megabytes(server), 300, "MB")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
