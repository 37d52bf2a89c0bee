"""How much processor time other programs take while a benchmark runs. It needs Linux's /proc."""

import contextlib
import ctypes
import os
import sys
import time
from pathlib import Path

# /proc counts in hundredths of a second, so a shorter reading is mostly rounding.
SHORTEST_SECONDS = 1
_SET_CHILD_SUBREAPER = 36


def family(pid):
    """A process and all its descendants."""
    pids = [pid]
    for each in pids:
        with contextlib.suppress(OSError):
            for children in Path(f"/proc/{each}/task").glob("*/children"):
                with contextlib.suppress(OSError):
                    pids += map(int, children.read_text().split())
    return pids


def others_seconds():
    """The machine's processor time since it started, less that of this process's family."""
    user, nice, system, _, _, _, _, stolen = Path("/proc/stat").read_text().split()[1:9]
    ticks = sum(map(int, (user, nice, system, stolen)))
    for pid in family(os.getpid()):
        with contextlib.suppress(OSError):
            # Its own time, and that of the children that it has waited for.
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks -= sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


class Gauge:
    def __init__(self):
        self._cores = None
        self._works = sys.platform == "linux"
        if self._works:
            # Adopt a killed server's children, whose time would otherwise look like a stranger's.
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self.restart()

    def restart(self):
        if self._works:
            self._since = time.monotonic(), others_seconds()

    def cores(self):
        """Used by others since the last reading, which stands if it is recent. None off Linux."""
        if not self._works:
            return None
        began, before = self._since
        if self._cores is None:
            time.sleep(max(0, began + SHORTEST_SECONDS - time.monotonic()))
        if (seconds := time.monotonic() - began) >= SHORTEST_SECONDS or self._cores is None:
            self._cores = max(0, others_seconds() - before) / seconds
            self.restart()
        return self._cores
