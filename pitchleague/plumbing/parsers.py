"""Reads JSON bodies, refusing what no database could store."""

import json
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

DEEPEST_NESTING = 30


class StorableJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            value = json.loads(stream.read())
            _check_storable(value, DEEPEST_NESTING)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        except ValueError as error:
            raise ParseError(f"The body is not usable JSON: {error}.") from None
        return value


def _check_storable(value: object, depth_left: int) -> None:
    if depth_left < 0:
        raise RecursionError
    match value:
        case dict():
            _check_storable([*value, *value.values()], depth_left)
        case list():
            for item in value:
                _check_storable(item, depth_left - 1)
        case str():
            value.encode()  # Half a surrogate pair raises.
            if "\0" in value:
                raise ValueError("text cannot hold the character \\u0000")
        case float():
            json.dumps(value, allow_nan=False)
