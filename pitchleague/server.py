"""Runs the site on Granian."""

import ctypes
import gc
import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

from django.conf import settings
from django.db import connections
from django.urls import reverse
from django.utils.module_loading import import_string
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from leagues.core import background
from leagues.core.names import sort_key
from pitchleague.lane_routes import THREADS, Lane
from pitchleague.plumbing.copies import checkpoint_and_copy
from pitchleague.plumbing.hall import Hall
from pitchleague.plumbing.read_aside import CALL_ASIDE
from pitchleague.side_process import SideProcess, end_with_parent

# Granian counts open connections against its backpressure, and every polling phone holds one.
MOST_CONNECTIONS = 2048
# Started as they are needed. Those that `lanes.MOST_WAITING` does not give out are the tables'.
MOST_WAITING_THREADS = 1024
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def run(
    host: str,
    port: int,
    *,
    workers: int,
    give_stop: Callable[[Callable[[], None]], None] | None = None,
) -> None:
    """Serve until interrupted.

    `give_stop` is called as the server starts, with a function that stops it.
    """
    _allow_open_files(2 * MOST_CONNECTIONS)
    connections.close_all()  # A connection must not cross the fork.
    if sys.platform == "linux":
        _prepare_to_share_memory()
    gc.freeze()  # A collection after the fork would copy every page of memory that it walks.
    server = Granian(
        "pitchleague",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        workers=workers,
        blocking_threads=MOST_WAITING_THREADS,
        backlog=MOST_CONNECTIONS,
        backpressure=MOST_CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        log_dictconfig={**settings.LOGGING, "loggers": {}},
    )
    if give_stop:
        server.on_startup(partial(give_stop, server.signal_handler_interrupt))
    server.on_shutdown(_save_on_stopping)
    server.serve(target_loader=partial(_start_worker, settings.HALL), wrap_loader=False)


def _prepare_to_share_memory() -> None:
    """What is loaded before a fork is in memory once, however many processes use it."""
    reverse("home")  # Imports every view, and compiles every route.
    sort_key("")  # Reads Unicode's table of letters, which takes 12 MB.
    # glibc gives threads heaps of their own, and none can use what another has freed.
    with suppress(AttributeError):  # Other C libraries have no such setting.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _save_on_stopping() -> None:
    """Runs once the serving processes have ended."""
    try:
        if copy := checkpoint_and_copy():
            print(f"Stopped. A copy of the database is {copy}", flush=True)
    except (OSError, sqlite3.Error) as error:
        print(
            f"Stopped, but the database could not be copied: {error}. Nothing is lost. "
            "If you move the database, take its -wal file with it.",
            file=sys.stderr,
        )


def _start_worker(hall: Hall | None) -> Callable[..., list[bytes]]:
    """Runs in each serving process, after the fork."""
    pages = SideProcess(THREADS[Lane.PAGES], partial(_set_up_pages, hall))
    documents = SideProcess(THREADS[Lane.DOCUMENTS], partial(_set_up_documents, hall))
    if sys.platform == "linux":  # A fork is ready at once, and shares this process's memory.
        _load_site(hall)
        import_module("pitchleague.lanes")
        pages.start("fork")
        documents.start("fork")
    else:
        pages.start()  # First, so that the two processes load at the same time.
        _load_site(hall)
    # Imported only now, since it needs the models, and on Windows this is a new process.
    from pitchleague.lanes import Lanes

    # A call restarts a pages' process that has died, so its sweep does not wait for a visitor.
    background.start_thread(_periodic("heartbeat"), partial(pages.call, background.queue_now))
    CALL_ASIDE.append(pages.call)
    threading.Thread(target=end_with_parent, daemon=True).start()
    # Nearly every object lives until a request's own process ends, so it collects less often.
    return Lanes(pages, documents, partial(_load_site, hall, collect_every=100_000))


def _set_up_pages(hall: Hall | None) -> None:
    _load_site(hall)
    background.start_thread(_periodic(*settings.CELERY_BEAT_SCHEDULE))


def _periodic(*names: str) -> list[tuple[str, float]]:
    """With Redis, Celery's beat sends these."""
    entries = [] if settings.REDIS_URL else [settings.CELERY_BEAT_SCHEDULE[name] for name in names]
    return [(entry["task"], entry["schedule"]) for entry in entries]


def _set_up_documents(hall: Hall | None) -> None:
    if sys.platform != "win32":
        os.nice(5)  # On a machine with few cores, a save goes first.
    _load_site(hall)


def _load_site(hall: Hall | None, collect_every: int = 20_000) -> None:
    gc.set_threshold(collect_every)
    import_string(settings.WSGI_APPLICATION)
    if hall:
        settings.HALL = hall
        settings.ALLOWED_HOSTS = ["*"]  # A laptop answers to any of its names and addresses.
    import_module(settings.ROOT_URLCONF)  # Or the first visitor would wait for every import.
    # A write gives up the interpreter at each query, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    # Keep the collector from walking every module's objects in the middle of a request.
    gc.freeze()


def _allow_open_files(count: int) -> None:
    """The usual limit, 1,024 on Linux and 256 on macOS, is less than a hall of phones."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
