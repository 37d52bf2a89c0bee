"""Keeps Django's few threads from waiting on a phone's bad signal.

A phone that drops off the wifi in mid-request holds the thread that is reading from it for good,
and a laptop has no proxy to take that wait. So the server's own threads, which are many and cheap,
read and write the socket. Django sees only whole requests, on a few threads that each keep a
database connection.
"""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from wsgiref.types import StartResponse

from django.core.handlers.wsgi import WSGIHandler

from pitchleague.plumbing import own_process
from pitchleague.plumbing.limits import LARGEST_BODY_BYTES, MEGABYTE

# Drain an oversized body up to this much, so that the client sees the 413 and not a reset.
MOST_DISCARDED_BYTES = 100 * MEGABYTE


class BufferedApplication:
    def __init__(self, application: WSGIHandler, threads: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="django")

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> list[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not 0 < length <= MOST_DISCARDED_BYTES:
            return self._answer(environ, BytesIO(), start_response)
        with SpooledTemporaryFile(MEGABYTE) as body:
            if not _receive(environ["wsgi.input"], length, body):
                # Django would treat a truncated form as complete.
                start_response("400 Bad Request", [])
                return []
            environ["wsgi.input"] = body
            return self._answer(environ, body, start_response)

    def _answer(
        self, environ: dict[str, Any], body: IO[bytes], start_response: StartResponse
    ) -> list[bytes]:
        as_received = dict(environ)  # Django changes it.
        try:
            return self._threads.submit(self._respond, environ, start_response).result()
        except own_process.OwnProcessWanted:
            body.seek(0)
            return own_process.respond(as_received, body.read(), start_response)

    def _respond(self, environ: dict[str, Any], start_response: StartResponse) -> list[bytes]:
        with own_process.offered():
            response = self._application(environ, start_response)
        try:
            return list(response)
        finally:
            response.close()


def _receive(source: IO[bytes], length: int, body: IO[bytes]) -> bool:
    """Whether all of it came. A body that every view would refuse for its size is not kept."""
    left = length
    while left and (chunk := source.read(min(left, MEGABYTE))):
        left -= len(chunk)
        if length <= LARGEST_BODY_BYTES:
            body.write(chunk)
    body.seek(0)
    return not left
