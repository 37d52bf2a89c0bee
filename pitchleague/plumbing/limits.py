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
MAX_BACKUP_BYTES = 100 * MEGABYTE
_FORM_BYTES = 64 * 1024  # What surrounds an uploaded file.
LARGEST_BODY_BYTES = MAX_BACKUP_BYTES + _FORM_BYTES


def accepts_uploads(view: View) -> View:
    """Let a view function or an API view class take 10 MB. Make it the outermost decorator."""
    advice = "An upload can be 10 MB at most. Split the file, and send each part."
    view.body_limit = MAX_UPLOAD_BYTES + _FORM_BYTES, advice  # type: ignore[attr-defined]
    return view


def accepts_backups(view: View) -> View:
    """The same for 100 MB."""
    advice = "A backup can be 100 MB at most. The restore command takes a larger one."
    view.body_limit = LARGEST_BODY_BYTES, advice  # type: ignore[attr-defined]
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

        usual = MAX_BODY_BYTES, "A request can be 1 MB at most. Send less at a time."
        limit, message = getattr(getattr(view, "cls", view), "body_limit", usual)
        return error_response(request, 413, "too_large", message) if int(length) > limit else None
