"""The engine's JSON for the OpenAPI schema, drawn from the models that read it.

These classes only describe. The engine validates, so pages, API and commands refuse alike.
"""

from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from scoring.engine import PRESETS, Code, Line, Reason, Rules
from scoring.engine.documents import Document
from scoring.engine.rules import MOST_LINES
from scoring.engine.shapes import Value

PresetKey = Annotated[str, Field(json_schema_extra={"enum": [*PRESETS]})]


def _without_default(schema: dict[str, Any]) -> None:
    schema.pop("default", None)


_OPTIONS: dict[str, Any] = {
    name: (
        field.rebuild_annotation(),
        Field(None, description=field.description, json_schema_extra=_without_default),
    )
    for name, field in Rules.model_fields.items()
}
RuleOptions = create_model(
    "RuleOptions", __base__=Value, __doc__="Whole fields of the rules to replace.", **_OPTIONS
)


class GameDocument(Document):
    """A whole game: either its `hands`, or only its `final` score."""

    rules: PresetKey | Rules
    options: RuleOptions | None = None
    hands: Annotated[list[Line], Field(max_length=MOST_LINES)] | None = None


class LineResult(Value):
    change: list[int]
    """What the line did to each side's total."""
    made: bool | None
    """Whether the bid was made. Null when there was none."""


class GameResult(Value):
    totals: list[int]
    finished: bool
    winners: list[int]
    """Sides, numbered from 0. More than one share the game."""
    reason: Reason | None
    dealer: str | None
    """Who deals next. Null for a game given only by its final score."""
    hands: list[LineResult]


class RefusalDetail(Value):
    code: Code
    hand: int | None
    """The line at fault, counted from 1. Null for the game as a whole."""
    message: str


class GameRefusal(BaseModel):
    error: RefusalDetail
