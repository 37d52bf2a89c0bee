"""Lets a hall of phones share one answer to a live page's poll, for a moment.

A thousand phones send the same poll 333 times a second, and on a busy night the standings
change faster than they can be drawn. So one poll in hundreds goes to Django, and the others get its
answer from here. Only polls are shared: a page that someone opens is always computed as it is now.
"""

import re
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from wsgiref.types import StartResponse

from django.http import parse_cookie

from leagues.core.access import link_cookie
from leagues.models import Club
from pitchleague.buffering import Application, Environ

FRESH_SECONDS = 1.4
# While the next answer is being drawn, the last one serves until it is this old. With a poll
# every three seconds, that puts a result on every phone within five.
OLDEST_SECONDS = 1.8
MOST_CACHED = 256

_CLUB_PAGE = re.compile(r"/c/([\w-]+)/")
_POLL = re.compile(r"(^|&)live(=|&|$)")


@dataclass(frozen=True)
class Answer:
    status: str
    headers: dict[str, str]
    body: list[bytes]
    asked_at: float

    @property
    def age(self) -> float:
        return time.monotonic() - self.asked_at

    @property
    def is_for_anyone(self) -> bool:
        # Django adds `Vary: Cookie` as soon as a view looks at who is signed in.
        personal = "Cookie" in self.headers.get("Vary", "") or "Set-Cookie" in self.headers
        return self.status.startswith("200") and "ETag" in self.headers and not personal


@dataclass
class Slot:
    answer: Answer | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def younger_than(self, seconds: float) -> Answer | None:
        answer = self.answer
        return answer if answer and answer.age < seconds else None


class SharedPolls:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._slot_for = lru_cache(MOST_CACHED)(lambda key: Slot())

    def __call__(self, environ: Environ, start_response: StartResponse) -> list[bytes]:
        key = _cache_key(environ)
        if key is None:
            return self._application(environ, start_response)
        etag = environ.pop("HTTP_IF_NONE_MATCH", None)
        answer = self._answer(self._slot_for(key), environ)
        if etag and etag == answer.headers.get("ETag"):
            headers = [each for each in answer.headers.items() if each[0] != "Content-Length"]
            start_response("304 Not Modified", headers)
            return []
        start_response(answer.status, list(answer.headers.items()))
        return answer.body

    def _answer(self, slot: Slot, environ: Environ) -> Answer:
        if kept := slot.younger_than(OLDEST_SECONDS if slot.lock.locked() else FRESH_SECONDS):
            return kept
        before = slot.answer
        with slot.lock:
            # However long it took, an answer that arrived during the wait serves all who waited.
            if slot.answer and slot.answer is not before:
                return slot.answer
            answer = self._call_django(environ)
            slot.answer = answer if answer.is_for_anyone else None
            return answer

    def _call_django(self, environ: Environ) -> Answer:
        asked_at, started = time.monotonic(), []
        body = self._application(environ, lambda *head: started.append(head))
        [(status, headers)] = started
        return Answer(status, dict(headers), body, asked_at)


def _cache_key(environ: Environ) -> Hashable | None:
    """Everything that a poll's answer may depend on, or None for any other request."""
    path, query = environ["PATH_INFO"], environ["QUERY_STRING"]
    page = _CLUB_PAGE.match(path)
    if not (page and environ["REQUEST_METHOD"] == "GET" and _POLL.search(query)):
        return None
    cookies = parse_cookie(environ.get("HTTP_COOKIE", ""))
    return (
        environ.get("HTTP_HOST"),
        path,
        query,
        "gzip" in environ.get("HTTP_ACCEPT_ENCODING", ""),
        cookies.get(_link_cookie(page[1])),
    )


@lru_cache(MOST_CACHED)
def _link_cookie(slug: str) -> str:
    return link_cookie(Club(slug=slug))
