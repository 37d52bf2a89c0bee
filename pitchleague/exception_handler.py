"""Gives whatever an API view raises the one error shape."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.exceptions import ValidationError as DjangoValidationError
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler as default_exception_handler

from pitchleague.plumbing.errors import NOT_FOUND, ApiError
from pitchleague.plumbing.gone import Gone
from scoring.engine import Code, Refusal


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """Let DRF choose the status and headers, and give the body our shape."""
    error = _as_api_exception(error)
    response = default_exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = {"error": _describe(error)}
    return response


def _as_api_exception(error: Exception) -> Exception:
    match error:
        case Gone():
            return exceptions.NotFound(str(error))
        case Http404():
            return exceptions.NotFound(NOT_FOUND)  # Django's own text names the model.
        case PermissionDenied():
            return exceptions.PermissionDenied(*error.args[:1])
        case Refusal(code=Code() as code):
            return ApiError(code.value, error.message, hand=error.hand)
        case Refusal():
            return exceptions.ValidationError(error.message)
        case DjangoValidationError():
            return exceptions.ValidationError(serializers.as_serializer_error(error))
    return error


def _describe(error: exceptions.APIException) -> dict[str, object]:
    found = list(_messages(error.detail))
    message = " ".join(f"{field}: {text}" if field else text for field, text in found[:5])
    if not isinstance(error, exceptions.ValidationError):
        code = getattr(error.detail, "code", error.default_code)
        return {"code": code, "message": message, **getattr(error, "extra", {})}
    fields: dict[str, list[str]] = {}
    for field, text in found:
        if field:
            fields.setdefault(field, []).append(text)
    return {"code": "invalid", "message": message, "fields": fields}


def _messages(detail: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Flatten DRF's nested errors into pairs of a dotted field name and a message."""
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            whole = key in {api_settings.NON_FIELD_ERRORS_KEY, "__all__"}
            yield from _messages(inner, path if whole else (*path, str(key)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _messages(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path), str(detail)
