"""Runs every benchmark, each in a process of its own. Fails if one misses a target."""

import subprocess
import sys
from pathlib import Path

names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
failed = [
    name for name in names if subprocess.call([sys.executable, "-m", f"{__package__}.{name}"])
]
sys.exit(f"\nMissed a target or failed: {', '.join(failed)}" if failed else 0)
