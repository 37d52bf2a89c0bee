"""The server's half of a live page. The browser's half is static/scoring/poll.js.

A fragment holds nothing personal, so a hall of phones shares one rendering of each version.
"""

import gzip
import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.safestring import SafeString

from pitchleague.plumbing.made_once import made_once


@dataclass(frozen=True)
class Fragment:
    html: SafeString
    etag: str


def fragment(name: str, version: object, render: Callable[[], str]) -> Fragment:
    """This version of the named fragment, from `render` only if it is not cached.

    `version` is anything whose text changes whenever the fragment does. Read it before the rows
    that `render` shows: the next poll replaces a page newer than its tag, but not an older one.
    """
    etag = etag_for(name, version)
    return Fragment(SafeString(made_once(f"fragment {name}", etag, render)), etag)


def fragment_response(
    request: HttpRequest, name: str, version: object, render: Callable[[], str]
) -> HttpResponse:
    """Answer a poll: 304 to a browser that has this version, and otherwise the fragment."""
    etag = etag_for(name, version)
    response: HttpResponse

    def compress() -> bytes:
        return gzip.compress(fragment(name, version, render).html.encode(), compresslevel=6)

    if etag in request.headers.get("If-None-Match", ""):
        response = HttpResponseNotModified()
    elif "gzip" in request.headers.get("Accept-Encoding", ""):
        compressed = made_once(f"compressed {name}", etag, compress)
        response = HttpResponse(compressed, headers={"Content-Encoding": "gzip"})
    else:
        response = HttpResponse(fragment(name, version, render).html)
    response["ETag"] = etag
    response["Cache-Control"] = "private, no-cache"
    response["Vary"] = "Accept-Encoding"
    return response


def etag_for(name: str, version: object) -> str:
    return f'W/"{settings.RELEASE}-{_digest(f"{name} {version}")}"'


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
