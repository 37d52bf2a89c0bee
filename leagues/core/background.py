"""Hands work to Celery's tasks without ever making a request wait, or fail, for it.

With a broker a task is sent to a worker; without one it runs in this process. A server does
either on its background thread, and a command does it on the spot. A task that is lost on the
way needs no retry, because the periodic sweep finds whatever is behind.

A task is given by its dotted name, as in the beat schedule, since tasks import the services.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import close_old_connections, connection, transaction
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

BROKER_REST_SECONDS = 10


def queue_after_commit(task: str, *ids: int | str, wait: float = 0) -> None:
    """Run the task once this transaction has committed. The task must be safe to repeat.

    A server holds it until nothing has asked for it for `wait` seconds, so that a burst of changes
    runs it once. The sweep asks with no wait, so a long burst cannot put it off for good.
    """
    job = Job(task, ids)
    transaction.on_commit(partial(_thread.add, job, wait) if _thread.is_running else job.dispatch)


def start_thread(
    periodic: Sequence[tuple[str, float]] = (), dispatch: Callable[["Job"], None] | None = None
) -> None:
    """Start the server's thread, after the fork. It also runs each task every so many seconds.

    With `dispatch`, a job that is due is given to that, and is not run or sent from here.
    """
    for task, seconds in periodic:
        _thread.repeat(Job(task, ()), seconds)
    _thread.start(dispatch)


def queue_now(job: "Job") -> None:
    """Take over a job that has fallen due in another of the server's processes."""
    _thread.add(job)


@dataclass(frozen=True)
class Job:
    task: str
    ids: tuple[int | str, ...]

    def dispatch(self) -> None:
        """Never raises, since the change that asked for the job is already saved."""
        if settings.REDIS_URL:
            _broker.send(self)
            return
        try:
            import_string(self.task)(*self.ids)
        except Exception:
            logger.exception("The task %s failed", self.task)


class Broker:
    """Sends jobs to the workers, and drops them for a while after the broker has failed."""

    def __init__(self) -> None:
        self._retry_at = 0.0

    def send(self, job: Job) -> None:
        if time.monotonic() < self._retry_at:
            return
        try:
            import_string(job.task).apply_async(job.ids)
        except Exception as error:
            self._retry_at = time.monotonic() + BROKER_REST_SECONDS
            logger.warning("Redis did not take %s, so the sweep will: %s", job.task, error)


class JobThread:
    """Dispatches jobs in order. One that is already waiting is not added again."""

    def __init__(self) -> None:
        self._running: threading.Thread | None = None
        self._changed = threading.Condition()
        self._due: dict[Job, float] = {}
        self._intervals: dict[Job, float] = {}
        self._stopping = False

    @property
    def is_running(self) -> bool:
        return self._running is not None and self._running.is_alive()

    def start(self, dispatch: Callable[[Job], None] | None = None) -> None:
        run = partial(self._run, dispatch or Job.dispatch)
        # Made only now: a Thread made before a fork reports `is_alive()` false while it runs.
        self._running = threading.Thread(target=run, name="background", daemon=True)
        self._running.start()

    def add(self, job: Job, wait: float = 0) -> None:
        with self._changed:
            now = time.monotonic()
            if self._due.get(job, math.inf) > now:
                self._due[job] = now + wait
            self._changed.notify()

    def repeat(self, job: Job, seconds: float) -> None:
        self._intervals[job] = seconds
        self.add(job)

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        if self._running:
            self._running.join()

    def _run(self, dispatch: Callable[[Job], None]) -> None:
        while job := self._next():
            close_old_connections()
            try:
                dispatch(job)
            except Exception:
                logger.exception("The task %s was left for the sweep", job.task)
        connection.close()

    def _next(self) -> Job | None:
        with self._changed:
            while not self._stopping:
                job = min(self._due, key=self._due.__getitem__, default=None)
                now = time.monotonic()
                if job and self._due[job] <= now:
                    del self._due[job]
                    if job in self._intervals:
                        self._due[job] = now + self._intervals[job]
                    return job
                self._changed.wait(self._due[job] - now if job else None)
            return None


_broker = Broker()
_thread = JobThread()
