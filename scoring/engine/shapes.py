"""Reading JSON into frozen values, and saying plainly what is wrong when it does not fit."""

import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from scoring.engine.refusals import Code, Refusal
from scoring.engine.wording import listed, quoted

LARGEST_NUMBER = 100_000

Number = Annotated[int, Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Label = Annotated[
    str, StringConstraints(strict=True, min_length=1, max_length=30, pattern=r"^[^\x00-\x1f\x7f]*$")
]


class Value(BaseModel):
    """A frozen value that refuses fields it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


V = TypeVar("V", bound=Value)

_UNION_MEMBER = re.compile(r"(constrained-)?int$|(literal|tuple)\[")
_PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "string_type": "must be text",
    "string_unicode": "must be valid text",
    "string_pattern_mismatch": "has a character that it cannot hold",
    "string_too_short": "cannot be empty",
    "string_too_long": "can have at most {max_length} characters",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "dict_type": "must be an object",
    "model_type": "must be an object",
    "too_short": "needs at least {min_length}",
    "too_long": "can hold at most {max_length}",
    "greater_than_equal": "must be {ge} or more",
    "less_than_equal": "must be {le} or less",
    "literal_error": "must be {expected}",
}


def read(shape: type[V], data: object, code: Code) -> V:
    """Validate `data`, or refuse it with `code` and the first thing wrong with it."""
    try:
        # `model_validate` without its wrapper, since this runs for every hand.
        value: V = shape.__pydantic_validator__.validate_python(data)
    except ValidationError as error:
        raise Refusal(_explain(error.errors(include_url=False)), code=code) from None
    return value


def _explain(errors: list[ErrorDetails]) -> str:
    # A misspelt field also leaves the right one missing, and the misspelling is the better clue.
    first = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
    if first["type"] not in _PROBLEMS:
        return first["msg"]
    place = _place(first)
    # A field with several forms fails once for each of them.
    problems = dict.fromkeys(
        _PROBLEMS[error["type"]].format_map(error.get("ctx", {}))
        for error in errors
        if error["type"] in _PROBLEMS and _place(error) == place
    )
    return f"{quoted(place) if place else 'This'} {listed(problems, 'or')}."


def _place(error: ErrorDetails) -> str:
    """The path to a field, without pydantic's names for the members of a union."""
    steps = [str(step) for step in error["loc"]]
    if error["type"] != "extra_forbidden":
        steps = [step for step in steps if not _UNION_MEMBER.match(step)]
    return ".".join(steps)
