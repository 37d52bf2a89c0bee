"""Runs every benchmark, each in a process of its own. Fails unless all meet their targets."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.harness import NO_VERDICT

names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
statuses = {
    name: subprocess.call([sys.executable, "-m", f"{__package__}.{name}"]) for name in names
}
if failed := [name for name, status in statuses.items() if status not in (0, NO_VERDICT)]:
    print(f"\nMissed a target or failed: {', '.join(failed)}")
if unjudged := [name for name, status in statuses.items() if status == NO_VERDICT]:
    print(f"\nNo verdict, since other programs kept the machine busy: {', '.join(unjudged)}")
sys.exit(1 if failed else NO_VERDICT if unjudged else 0)
