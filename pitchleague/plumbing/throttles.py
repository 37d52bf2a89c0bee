"""Rate limits for each address, counted in this process's memory so that none needs Redis."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, ParamSpec

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from rest_framework.exceptions import Throttled
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from pitchleague.plumbing.errors import error_response

P = ParamSpec("P")
PageView = Callable[Concatenate[HttpRequest, P], HttpResponse]


class TooManyTries(Throttled):
    """A 429 with Retry-After, from an API view or a page alike."""

    def __init__(self, seconds: int) -> None:
        pause = f"{seconds} seconds" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__(detail=f"Too many tries from this network. Try again in {pause}.")
        self.wait = seconds

    def as_page(self, request: HttpRequest) -> HttpResponse:
        response = error_response(request, 429, self.default_code, str(self.detail))
        response["Retry-After"] = str(self.wait)
        return response


@dataclass(frozen=True)
class RateLimit:
    """At most `tries` from one address in `seconds`. A whole hall may share that address."""

    name: str
    tries: int
    seconds: int

    def spend(self, request: HttpRequest) -> None:
        """Count one try, or raise `TooManyTries`."""
        self.check(request)
        cache, key = caches["throttles"], self._key(request)
        if not cache.add(key, 1, timeout=2 * self.seconds):
            cache.incr(key)

    def check(self, request: HttpRequest) -> None:
        """Raise `TooManyTries` if none are left. With `spend`, this counts only wrong guesses."""
        if caches["throttles"].get(self._key(request), 0) >= self.tries:
            raise TooManyTries(math.ceil(self.seconds - time.time() % self.seconds))

    def on_writes(self, view: PageView[P]) -> PageView[P]:
        """Decorate a view so that each POST is a try."""

        @wraps(view)
        def limited(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
            if request.method not in SAFE_METHODS:
                self.spend(request)
            return view(request, *args, **kwargs)

        return limited

    def _key(self, request: HttpRequest) -> str:
        return f"{self.name}:{client_address(request)}:{int(time.time() // self.seconds)}"


# Room for 250 phones each sending a whole unsent game in the minute that the wifi comes back.
ANONYMOUS_WRITES = RateLimit("anonymous-writes", tries=10_000, seconds=60)


class AnonymousWriteThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        if request.method not in SAFE_METHODS and not request.user.is_authenticated:
            ANONYMOUS_WRITES.spend(request)
        return True


def client_address(request: HttpRequest) -> str:
    """Behind the https proxy, the address that the proxy added; earlier ones can be made up."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))
