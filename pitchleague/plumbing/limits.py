"""Turns away a request that is too big or unreadable, before its body is read."""

from collections.abc import Callable
from typing import TypeVar

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from pitchleague.plumbing.errors import error_response

View = TypeVar("View")

MEGABYTE = 1024 * 1024
MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = 10 * MEGABYTE
LARGEST_BODY_BYTES = MAX_UPLOAD_BYTES + 64 * 1024  # An upload, and the form around it.


def accepts_uploads(view: View) -> View:
    """Let a view function or an API view class take 10 MB. Make it the outermost decorator."""
    view.accepts_uploads = True  # type: ignore[attr-defined]
    return view


class RequestLimitsMiddleware(MiddlewareMixin):
    """Comes before the CSRF check, which reads the body."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], *arguments: object
    ) -> HttpResponse | None:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            # PostgreSQL raises on a NUL in any lookup.
            return error_response(request, 400, "bad_request", "An address cannot hold %00.")

        length = str(request.META.get("CONTENT_LENGTH") or "")
        if not length.isdecimal():
            if "Transfer-Encoding" not in request.headers:
                return None
            message = "Send the body with a Content-Length header, not in chunks."
            return error_response(request, 411, "length_required", message)

        if any(hasattr(owner, "accepts_uploads") for owner in (view, getattr(view, "cls", None))):
            limit = LARGEST_BODY_BYTES
            message = "An upload can be 10 MB at most. Split the file, and send each part."
        else:
            limit = MAX_BODY_BYTES
            message = "A request can be 1 MB at most. Send less at a time."
        return error_response(request, 413, "too_large", message) if int(length) > limit else None
