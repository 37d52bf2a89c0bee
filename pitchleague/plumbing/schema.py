"""Adds the error shape to every operation of the OpenAPI schema."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiResponse

from pitchleague.plumbing.errors import ErrorSerializer


class SchemaWithErrors(AutoSchema):
    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        refusal = OpenApiResponse(ErrorSerializer, "Refused. The message says what to change.")
        bodies: dict[str, Any] = super()._get_response_bodies(direction)
        bodies.setdefault("4XX", self._get_response_for_code(refusal, "4XX", ["application/json"]))  # type: ignore[no-untyped-call]
        return bodies
