"""Keeps Django's few threads from waiting on a phone's bad signal.

A phone that drops off the wifi in mid-request holds the thread that is reading from it for good,
and a laptop has no proxy to take that wait. So the server's own threads, which are many and cheap,
read and write the socket. Django sees only whole requests, on a few threads that each keep a
database connection.
"""

from collections.abc import Callable
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from wsgiref.types import StartResponse

from pitchleague.plumbing.limits import LARGEST_BODY_BYTES, MEGABYTE

Environ = dict[str, Any]
Application = Callable[[Environ, Any], list[bytes]]

# Drain an oversized body up to this much, so that the client sees the 413 and not a reset.
MOST_DISCARDED_BYTES = max(100 * MEGABYTE, 2 * LARGEST_BODY_BYTES)


class BufferedApplication:
    def __init__(self, application: Application) -> None:
        self._application = application

    def __call__(self, environ: Environ, start_response: StartResponse) -> list[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not 0 < length <= MOST_DISCARDED_BYTES:
            return self._application(environ | {"wsgi.input": BytesIO()}, start_response)
        with ExitStack() as stack:
            body: IO[bytes] = BytesIO()
            if length > MEGABYTE:  # In a file with a name, which another process can open.
                folder = TemporaryDirectory(prefix="pitchleague-", ignore_cleanup_errors=True)
                body = stack.enter_context(Path(stack.enter_context(folder), "body").open("w+b"))
            if not _receive(environ["wsgi.input"], length, body):
                # Django would treat a truncated form as complete.
                start_response("400 Bad Request", [])
                return []
            return self._application(environ | {"wsgi.input": body}, start_response)


def _receive(source: IO[bytes], length: int, body: IO[bytes]) -> bool:
    """Whether all of it came. A body that every view would refuse for its size is not kept."""
    left = length
    while left and (chunk := source.read(min(left, MEGABYTE))):
        left -= len(chunk)
        if length <= LARGEST_BODY_BYTES:
            body.write(chunk)
    body.seek(0)
    return not left
