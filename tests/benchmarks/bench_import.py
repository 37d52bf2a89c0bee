"""Times the real `import` command, from its start to its exit, on an empty club."""

import os
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from random import Random

from tests.benchmarks.harness import Report
from tests.leagues.files.reading.workbooks import OVERSIZED
from tests.requirements import ROOT

PAIRS = 200


def results(count):
    """Every pair plays one game a night."""
    chance, lines = Random(1), ["date,side 1,score 1,side 2,score 2"]
    pairs = [f"North {n} & South {n}" for n in range(PAIRS)]
    for game in range(count):
        night, table = divmod(game, PAIRS // 2)
        if table == 0:
            chance.shuffle(pairs)
        scores = f"{chance.randint(11, 13)},{pairs[2 * table + 1]},{chance.randint(-6, 10)}"
        lines.append(f"{date(2005, 1, 4) + timedelta(weeks=night)},{pairs[2 * table]},{scores}")
    return "\n".join(lines).encode()


def run(folder, *arguments):
    """What the command printed, its seconds, and the most MB that it or a child of it held."""
    settings = {"PITCHLEAGUE_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, ROOT / "manage.py", *arguments],
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        printed = process.stdout.read()
        *_, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return printed, time.perf_counter() - started, megabytes


def time_import(folder, count):
    run(folder, "migrate")
    (folder / "results.csv").write_bytes(results(count))
    printed, seconds, megabytes = run(
        folder, "import", "results", folder / "results.csv", "--club", "bench"
    )
    assert f"{count} results added" in printed, printed
    return seconds, megabytes


def time_refusals(folder):
    """The files are made in another process, since a child's peak counts its parent's."""
    subprocess.run([sys.executable, "-m", __spec__.name, folder], check=True, cwd=ROOT)
    for number, (_, cause) in enumerate(OVERSIZED.values()):
        printed, *cost = run(folder, "import", "roster", folder / str(number), "--club", "bench")
        assert cause in printed, printed
        yield cost


def main():
    report = Report("Import")
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        seconds, _ = time_import(Path(one), 10_000)
        report.at_most("10,000 results", seconds, 10, "s")
        times, peaks = zip(*time_refusals(Path(one)), strict=True)
        report.at_most(f"Slowest refusal of {len(times)} files past a limit", max(times), 2, "s")
        report.at_most("Most memory for a refusal", max(peaks), 300, "MB")
        longer, megabytes = time_import(Path(other), 100_000)
        report.note("100,000 results", longer, "s", f"{megabytes:.0f} MB")
        report.at_most("Ten times as many take", longer / seconds, 12, "times")
    return report.exit_status


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit(main())
    for number, (make, _) in enumerate(OVERSIZED.values()):
        Path(sys.argv[1], str(number)).write_bytes(make())
