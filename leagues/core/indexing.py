"""Tells search engines to leave out whatever belongs to a club, unless its owner listed it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from leagues.models import Club

# An address with one of these leads to a club, to a game, or to something behind a key.
_PARAMETERS = {"club", "game_id", "key", "token"}


def allow_indexing_if_listed(request: HttpRequest, club: Club) -> None:
    vars(request)["noindex"] = not club.is_listed


class NoIndexMiddleware(MiddlewareMixin):
    """Sets a header, which also covers files. base.html says the same from `request.noindex`."""

    def process_view(
        self, request: HttpRequest, view: object, args: object, parameters: dict[str, Any]
    ) -> None:
        vars(request)["noindex"] = not _PARAMETERS.isdisjoint(parameters)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if vars(request).get("noindex"):
            response["X-Robots-Tag"] = "noindex"
        return response
