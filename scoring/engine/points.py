"""The things a hand is played for."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, GetCoreSchemaHandler, StrictBool, StringConstraints, model_validator
from pydantic_core import CoreSchema, core_schema

from scoring.engine.shapes import Label, Value

MOST_POINTS = 16
HIGHEST_VALUE = 25

POINT_LABELS = {
    "high": "High",
    "low": "Low",
    "jack": "Jack",
    "off_jack": "Off-jack",
    "joker": "Joker",
    "high_joker": "High joker",
    "low_joker": "Low joker",
    "ten": "Ten",
    "three": "Three",
    "five": "Five",
    "nine": "Nine",
    "off_ace": "Off-ace",
    "off_three": "Off-three",
    "off_five": "Off-five",
    "game": "Game",
    "gift": "Gift",
    "turned_jack": "Turned jack",
}


class Point(Value):
    """One of the things a hand is played for."""

    key: Annotated[str, StringConstraints(strict=True, pattern=r"^[a-z][a-z0-9_]{0,29}$")]
    label: Label = ""
    """What the table calls it. Left out, it is made from the key."""
    value: Annotated[int, Field(strict=True, ge=1, le=HIGHEST_VALUE)] = 1
    optional: StrictBool = False
    """Whether a hand can pass with nobody scoring it."""

    @model_validator(mode="before")
    @classmethod
    def _label_from_key(cls, data: Any) -> Any:
        if isinstance(data, dict) and "label" not in data and isinstance(data.get("key"), str):
            key = data["key"]
            return {**data, "label": POINT_LABELS.get(key, key.replace("_", " ").capitalize())}
        return data


class PointList(tuple[Point, ...]):
    """A game's points in counting order, with what every hand needs to look up."""

    @cached_property
    def values(self) -> dict[str, int]:
        return {point.key: point.value for point in self}

    @cached_property
    def total(self) -> int:
        return sum(point.value for point in self)

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(point.key for point in self if not point.optional)

    @cached_property
    def shape(self) -> tuple[tuple[int, bool], ...]:
        """Each value and whether it is optional, largest first."""
        return tuple(sorted(((point.value, point.optional) for point in self), reverse=True))

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        points = Annotated[tuple[Point, ...], Field(min_length=1, max_length=MOST_POINTS)]
        return core_schema.no_info_after_validator_function(cls, handler.generate_schema(points))
