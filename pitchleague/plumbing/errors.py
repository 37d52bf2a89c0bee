"""The one shape of every API failure: `{"error": {"code": ..., "message": ..., ...}}`."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from rest_framework import exceptions, serializers

NOT_FOUND = "Nothing is at this address. Check the link, or ask whoever sent it for a new one."

PAGE_HEADINGS = {
    400: "That could not be read",
    403: "That is not allowed",
    404: "No such page",
    405: "That could not be sent here",
    411: "That could not be read",
    413: "That is too big",
    429: "Too many tries",
    500: "Something went wrong",
    503: "Not just now",
}


class ApiError(exceptions.APIException):
    """Raise from an API view. Further keywords appear beside `code` and `message`."""

    def __init__(self, code: str, message: str, *, status: int = 400, **extra: object) -> None:
        super().__init__(message, code)
        self.status_code = status
        self.extra = extra


class ErrorDetailSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="A fixed word for programs, such as `not_found`.")
    message = serializers.CharField(help_text="What went wrong and what to change, for people.")


class ErrorSerializer(serializers.Serializer[Any]):
    """Some errors carry more, such as `fields`, which maps each bad field to its messages."""

    error = ErrorDetailSerializer()


def error_response(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    """A failure outside any API view: JSON under /api/, and a page elsewhere."""
    if request.path.startswith("/api/"):
        return JsonResponse({"error": {"code": code, "message": message}}, status=status)
    # Rendered without the request, since the session's database may be what failed.
    context = {"heading": PAGE_HEADINGS[status], "message": message}
    return HttpResponse(render_to_string("error.html", context), status=status)
