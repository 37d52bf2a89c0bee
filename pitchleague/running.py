"""Finds the server that is running on this data folder, and keeps a second from starting."""

import json
import multiprocessing
import sqlite3
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

SITE_HEADER = "Pitchleague-Site"


@dataclass(frozen=True)
class Site:
    host: str
    port: int
    id: str  # From `health.site_id`.

    def running_version(self) -> str | None:
        """None if nothing answers, or if another program or another data folder's server does."""
        with (
            suppress(OSError, HTTPException),
            closing(HTTPConnection(self.host, self.port, timeout=5)) as connection,
        ):
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            response = connection.getresponse()
            if response.getheader(SITE_HEADER) == self.id:
                return str(json.load(response)["release"]).partition("-")[0]
        return None


@contextmanager
def start_lock(folder: Path) -> Iterator[bool]:
    """Whether this process got the lock. The system frees it however the process ends.

    SQLite's lock works alike on every system, and no child process inherits it.
    """
    with closing(sqlite3.connect(folder / "start.lock", timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction


def open_once_running(site: Site, url: str) -> None:
    """Returns at once. It waits in a process, since the server forks and so may have no threads."""
    multiprocessing.Process(target=_wait_and_open, args=(site, url), daemon=True).start()


def _wait_and_open(site: Site, url: str) -> None:
    parent = multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        while parent and parent.is_alive():
            if site.running_version():
                webbrowser.open(url)
                return
            time.sleep(0.2)
