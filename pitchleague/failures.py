"""What a visitor sees when a request fails."""

import logging

from django.core.exceptions import PermissionDenied, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from pitchleague.plumbing.errors import NOT_FOUND, error_response
from pitchleague.plumbing.throttles import TooManyTries

logger = logging.getLogger(__name__)


class TryAgainMiddleware(MiddlewareMixin):
    """Answers the failures that pass with time, so that a phone knows to send again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, TooManyTries):
            return error.as_page(request)
        if not isinstance(error, OperationalError | InterfaceError):
            return None
        logger.error("The database failed: %s", error)
        message = "The database is not answering, or its disk is full. Try again in a moment."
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
    return error_response(request, 404, "not_found", NOT_FOUND)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "The fault is ours, and it is in the server's log. What was saved before is safe."
    return error_response(request, 500, "server_error", message)
