"""The part of the house-rules form that edits the list of points."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from scoring.engine import Point, Rules
from scoring.engine.points import HIGHEST_VALUE, POINT_LABELS
from scoring.engine.rulebook import POINT_MEANINGS

_LAST_PLACE = 99


@dataclass(frozen=True)
class PointFields:
    """The five fields for one point that a game might score."""

    key: str
    title: str
    point: Point | None
    place: int

    def name(self, part: str) -> str:
        return f"point_{self.key}_{part}"

    def fields(self) -> dict[str, forms.Field]:
        point = self.point or Point(key=self.key, label=self.title[:30], optional=True)
        meaning = POINT_MEANINGS.get(self.key)
        parts = {
            "scored": forms.BooleanField(
                label=self.title,
                help_text=f"For {meaning}" if meaning else "Not shown by the cards",
                initial=self.point is not None,
                required=False,
            ),
            "label": forms.CharField(
                label="Called", max_length=30, initial=point.label, required=False
            ),
            "value": forms.IntegerField(
                label="Worth",
                min_value=1,
                max_value=HIGHEST_VALUE,
                initial=point.value,
                required=False,
            ),
            "place": forms.IntegerField(
                label="Order",
                min_value=0,
                max_value=_LAST_PLACE,
                initial=self.place,
                required=False,
            ),
            "optional": forms.BooleanField(
                label="Can be missing from a hand", initial=point.optional, required=False
            ),
        }
        return {self.name(part): field for part, field in parts.items()}


def point_fields(rules: Rules) -> list[PointFields]:
    """The game's own points in order, then every other known one, then room for a new one."""
    own = {point.key: point for point in rules.points}
    spare = next(key for n in range(1, 99) if (key := f"house_{n}") not in own)
    titles = {**{key: point.label for key, point in own.items()}, **POINT_LABELS}
    return [
        PointFields(key, title, own.get(key), place)
        for place, (key, title) in enumerate({**titles, spare: "Another point"}.items(), 1)
    ]


def chosen_points(rows: list[PointFields], cleaned: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The ticked points as the rules' JSON has them, in counting order."""

    def place(row: PointFields) -> tuple[int, int]:
        typed = cleaned[row.name("place")]
        wanted = _LAST_PLACE if typed is None else typed
        # A point moved up to a taken place goes before its holder; one moved down, after.
        return wanted, wanted - row.place

    return [
        {
            "key": row.key,
            "label": cleaned[row.name("label")] or row.title,
            "value": cleaned[row.name("value")] or 1,
            "optional": cleaned[row.name("optional")],
        }
        for row in sorted(rows, key=place)
        if cleaned[row.name("scored")]
    ]
