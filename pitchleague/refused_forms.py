"""Leaves a refused form on a page that can be reloaded, with what was typed still in it."""

from collections.abc import Iterable

from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path

from pitchleague.plumbing.errors import error_response
from pitchleague.refilling import refill

_SESSION_KEY = "refused_form"


class RefusedFormMiddleware(MiddlewareMixin):
    """Comes after the messages' middleware.

    A view with a Django form shows it again itself. For one that refuses by an error message and a
    redirect, the values wait in the session for the page that shows the message.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and not request.path.startswith("/api/"):
            return _wrong_method(request, response)
        if request.method == "POST" and response.has_header("Location") and is_refusal(request):
            typed = {name: each for name, each in request.POST.lists() if "password" not in name}
            request.session[_SESSION_KEY] = request.path, typed
        elif _shows_refusal(request, response) and _SESSION_KEY in request.session:
            action, typed = request.session.pop(_SESSION_KEY)
            response.content = refill(response.text, request.path, action, typed)
        return response


def added_messages(request: HttpRequest) -> list[Message]:
    """Those that this request leaves for the next page. Iterating would use them up."""
    return list(getattr(messages.get_messages(request), "_queued_messages", []))


def is_refusal(request: HttpRequest) -> bool:
    return _has_error(added_messages(request))


def _has_error(found: Iterable[Message]) -> bool:
    return any(message.level >= messages.ERROR for message in found)


def _shows_refusal(request: HttpRequest, response: HttpResponse) -> bool:
    shown = messages.get_messages(request)
    is_page = request.method == "GET" and response.status_code == 200 and not response.streaming
    return is_page and getattr(shown, "used", False) and _has_error(shown)


def _wrong_method(request: HttpRequest, refusal: HttpResponse) -> HttpResponse:
    """Back, a bookmark or signing in can GET a POST-only address. Redirect to its parent page."""
    if request.method not in ("GET", "HEAD"):
        message = "This address takes no form. Go back, reload the page and try again."
        response = error_response(request, 405, "method_not_allowed", message)
        response["Allow"] = refusal.get("Allow", "")
        return response
    path = request.path
    while (path := path.rstrip("/").rpartition("/")[0] + "/") != "/" and not is_valid_path(path):
        pass
    query = request.META.get("QUERY_STRING", "")
    return HttpResponseRedirect(escape_uri_path(path) + (f"?{query}" if query else ""))
