"""Answers a long request in a process of its own, so that the server's others are not slowed.

A save gives up Python's interpreter lock at every query. Beside a thread that computes for
seconds, it has to win that lock back hundreds of times, and sit out that thread's collections.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from io import BytesIO
from threading import BoundedSemaphore
from typing import Any
from wsgiref.types import StartResponse

from django.conf import settings
from django.core.wsgi import get_wsgi_application

# Each can take hundreds of megabytes.
_processes = BoundedSemaphore(2)
_is_offered = ContextVar("own_process_is_offered", default=False)
# A server may change these after it starts.
_PASSED_SETTINGS = ("PUBLIC_URL", "ALLOWED_HOSTS")


class OwnProcessWanted(BaseException):
    """Not an `Exception`, which Django would answer with an error page."""


def restart_in_own_process() -> None:
    """Under `serve`, the request begins again there, so call this before it changes anything."""
    if _is_offered.get():
        raise OwnProcessWanted


@contextmanager
def offered() -> Iterator[None]:
    """For a caller that catches `OwnProcessWanted`, and then calls `respond`."""
    token = _is_offered.set(True)
    try:
        yield
    finally:
        _is_offered.reset(token)


def respond(environ: dict[str, Any], body: bytes, start_response: StartResponse) -> list[bytes]:
    texts = {name: value for name, value in environ.items() if isinstance(value, str)}
    passed = {name: getattr(settings, name) for name in _PASSED_SETTINGS}
    with _processes:
        answer = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((texts, body, passed)),
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            check=True,
        )
    status, headers, content = pickle.loads(answer.stdout)
    start_response(status, headers)
    return [content]


def _main() -> None:
    # Nearly every object lives until this process ends, so collect garbage less often.
    gc.set_threshold(100_000)
    environ, body, passed = pickle.load(sys.stdin.buffer)
    started: list[object] = []
    with redirect_stdout(sys.stderr):
        application: Any = get_wsgi_application()
        for name, value in passed.items():
            setattr(settings, name, value)
        environ["wsgi.input"] = BytesIO(body)
        response = application(environ, lambda *head: started.extend(head))
        content = b"".join(response)
        response.close()
    pickle.dump((*started, content), sys.stdout.buffer)


if __name__ == "__main__":
    _main()
