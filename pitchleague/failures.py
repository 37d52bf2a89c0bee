"""What a visitor sees when a request fails."""

import logging
import sqlite3

from django.core.exceptions import PermissionDenied, TooManyFieldsSent
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from pitchleague.plumbing.errors import NOT_FOUND, error_response
from pitchleague.plumbing.gone import Gone
from pitchleague.plumbing.throttles import TooManyTries

logger = logging.getLogger(__name__)

_FULL = "The database's disk is full. Try again when some space has been freed."
_BUSY = "The database is busy. Try again in a moment."
_RACED = "Something else was saved or deleted at the same moment, so this was not. Try again."
_DOWN = "The database is not answering. Try again in a moment."
_UNWRITABLE = "The database's files cannot be read or written. Check its disk, then try again."
_SQLITE_OUTAGES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_LOCKED: _BUSY,
    sqlite3.SQLITE_PROTOCOL: _BUSY,
    sqlite3.SQLITE_IOERR: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
}
_FOREIGN_KEY_VIOLATION = "23503"
# By the start of the SQLSTATE; the first that fits.
_POSTGRES_OUTAGES = {
    "53100": _FULL,
    **dict.fromkeys(("40", "53", "55P03", "57014"), _BUSY),
    **dict.fromkeys(("08", "28", "57", "58"), _DOWN),
}


def outage(error: Exception) -> str | None:
    """What is wrong with the database. None if it is the query that is wrong, which is a bug."""
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    cause = error.__cause__
    if isinstance(cause, sqlite3.Error):
        # The low byte of an extended code is its primary code.
        return _SQLITE_OUTAGES.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if state := getattr(cause, "sqlstate", None):
        return next(
            (why for code, why in _POSTGRES_OUTAGES.items() if state.startswith(code)), None
        )
    return _DOWN


def _raced_with_delete(error: Exception) -> bool:
    """Background work takes no lock, so on PostgreSQL it can add a row to what is being deleted."""
    state = getattr(error.__cause__, "sqlstate", None)
    return isinstance(error, IntegrityError) and state == _FOREIGN_KEY_VIOLATION


class TryAgainMiddleware(MiddlewareMixin):
    """Answers temporary failures, so that a phone knows to send again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, TooManyTries):
            return error.as_page(request)
        message = _RACED if _raced_with_delete(error) else outage(error)
        if message is None:
            return None
        logger.error("The database failed: %s", error)
        response = error_response(request, 503, "unavailable", message)
        response["Retry-After"] = "3"
        return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request could not be read. Check the address, then try again."
    if isinstance(exception, TooManyFieldsSent):
        message = "The form has too many fields. Send less at a time."
    return error_response(request, 400, "bad_request", message)


def forbidden(request: HttpRequest, exception: PermissionDenied) -> HttpResponse:
    message = str(exception) or "Your account cannot do this. Ask the club's owner."
    return error_response(request, 403, "permission_denied", message)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form is out of date, or cookies are off. Go back, reload it and send it again."
    return error_response(request, 403, "permission_denied", message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = str(exception) if isinstance(exception, Gone) else NOT_FOUND
    return error_response(request, 404, "not_found", message)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "The fault is ours, and it is in the server's log. What was saved before is safe."
    return error_response(request, 500, "server_error", message)
