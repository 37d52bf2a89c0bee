"""Keeps this process, and some of its threads, for the tables. The rest goes to side processes.

A save gives up Python's interpreter lock at every query. Beside a thread that draws a page, it has
to win that lock back each time, and sit out that thread's collections.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any, NamedTuple
from wsgiref.types import StartResponse

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.core.servers.basehttp import get_internal_wsgi_application

from pitchleague.buffering import Application, BufferedApplication, Environ
from pitchleague.lane_routes import THREADS, Lane, lane_of
from pitchleague.plumbing import own_process
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.hall import Visitors
from pitchleague.shared_polls import SharedPolls
from pitchleague.side_process import CallFailed, SideProcess

# A request holds one of the server's own threads while it waits, so some are left for the tables.
MOST_WAITING = {Lane.PAGES: 640, Lane.DOCUMENTS: 128}
# Each can take hundreds of megabytes.
MOST_OWN_PROCESSES = 2

_BUSY = "The site is very busy. Try again in a moment."
_FAILED = "The server could not finish that. If it was a change, check whether it was saved."


class Reply(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    content: bytes


class Lanes:
    """`set_up` prepares Django in a new process, for a request that asks for one of its own."""

    def __init__(
        self, pages: SideProcess, documents: SideProcess, set_up: Callable[[], object]
    ) -> None:
        self._set_up = set_up
        self._visitors = Visitors() if settings.HALL else None
        self._threads = ThreadPoolExecutor(THREADS[Lane.TABLES], thread_name_prefix="tables")
        self._own_processes = BoundedSemaphore(MOST_OWN_PROCESSES)
        self._room = {lane: BoundedSemaphore(most) for lane, most in MOST_WAITING.items()}
        self._lanes: dict[Lane, Application] = {
            Lane.TABLES: BufferedApplication(self._answer_here),
            Lane.PAGES: SharedPolls(BufferedApplication(partial(self._answer_in, pages))),
            Lane.DOCUMENTS: BufferedApplication(partial(self._answer_in, documents)),
        }

    def __call__(self, environ: Environ, start_response: StartResponse) -> list[bytes]:
        if self._visitors:
            self._visitors.see(environ["REMOTE_ADDR"])
        lane = lane_of(environ["PATH_INFO"])
        if lane is Lane.TABLES:
            return self._lanes[lane](environ, start_response)
        if not self._room[lane].acquire(blocking=False):
            return _send(_unavailable(environ, _BUSY), start_response)
        try:
            return self._lanes[lane](environ, start_response)
        finally:
            self._room[lane].release()

    def _answer_here(self, environ: Environ, start_response: StartResponse) -> list[bytes]:
        return _send(self._threads.submit(_call_django, environ).result(), start_response)

    def _answer_in(
        self, process: SideProcess, environ: Environ, start_response: StartResponse
    ) -> list[bytes]:
        texts = {name: value for name, value in environ.items() if isinstance(value, str)}
        file = environ["wsgi.input"]
        body = file if isinstance(file, BytesIO) else Path(file.name)
        try:
            reply = process.call(_answer_or_decline, texts, body) or self._alone(texts, body)
        except CallFailed:
            reply = _unavailable(environ, _FAILED)
        return _send(reply, start_response)

    def _alone(self, environ: Environ, body: BytesIO | Path) -> Reply:
        with self._own_processes:
            process = SideProcess(1, self._set_up)
            try:
                return process.call(_answer, environ, body)
            finally:
                process.stop()


def _answer_or_decline(environ: Environ, body: BytesIO | Path) -> Reply | None:
    """None if the request asks for a process of its own."""
    try:
        with own_process.offered():
            return _answer(environ, body)
    except own_process.OwnProcessWanted:
        return None


def _answer(environ: Environ, body: BytesIO | Path) -> Reply:
    with body.open("rb") if isinstance(body, Path) else body as file:
        return _call_django(environ | {"wsgi.input": file})


def _call_django(environ: Environ) -> Reply:
    started: list[Any] = []
    application: Any = get_internal_wsgi_application()
    response = application(environ, lambda *head: started.extend(head))
    try:
        return Reply(started[0], started[1], b"".join(response))
    finally:
        response.close()


def _unavailable(environ: Environ, message: str) -> Reply:
    response = error_response(WSGIRequest(environ), 503, "unavailable", message)
    response["Retry-After"] = "3"
    return Reply("503 Service Unavailable", list(response.items()), response.content)


def _send(reply: Reply, start_response: StartResponse) -> list[bytes]:
    start_response(reply.status, reply.headers)
    return [reply.content]
