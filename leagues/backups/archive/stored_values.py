"""Checks an archive's rows, and converts them to the values that the database stores.

It works a column at a time, and checks each distinct value once. A model instance for each row
would take ten times as long.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connections
from django.db.models import Field, JSONField, Model
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from leagues.backups.archive.contents import ArchiveTable
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.clubs.services.clubs import check_time_zone
from leagues.models import Club, Competition, Departure, HouseRules, Round, Stage
from leagues.nights.services.leaving import TableBefore
from scoring.engine import Refusal, Rules, Scoreboard, resolve_rules
from scoring.models import Game

# For each model, the id that each archived id has in the database.
Ids = Mapping[type[Model], Mapping[Any, Any]]
BAD_VALUE = (ValidationError, Refusal, KeyError, TypeError, ValueError, AttributeError)

_DRAWN_FROM = TypeAdapter(dict[int, list[int]])
_NUMBERS = TypeAdapter(list[int])


@lru_cache(maxsize=32)
def _rules(text: bytes) -> Rules:
    return resolve_rules(from_json(text))


# Checks beyond the columns' types. Pages would crash on a row that fails one.
_CHECKS: dict[type[Model], Callable[[ArchiveRow], object]] = {
    Club: lambda row: check_time_zone(row["time_zone"]),
    Competition: lambda row: _NUMBERS.validate_python(row["tables_out_of_use"], strict=True),
    HouseRules: lambda row: resolve_rules(row["rules"]),
    Stage: lambda row: _check_stage(Stage(**row | {"competition": None})),
    Round: lambda row: _DRAWN_FROM.validate_python(row["drawn_from"]),
    Departure: lambda row: TableBefore.model_validate(row["before"]),
    Game: lambda row: Scoreboard.start(_rules(to_json(row["rules"])), row["sides"]),
}


def stored_rows(
    table: ArchiveTable, fields: "Sequence[Field[Any, Any]]", rows: list[ArchiveRow], ids: Ids
) -> list[tuple[Any, ...]]:
    """Each row's values of the fields. Raises one of `BAD_VALUE`."""
    if check := _CHECKS.get(table.model):
        for row in rows:
            check(row)
    columns = (_column(field, list(map(itemgetter(field.name), rows)), ids) for field in fields)
    return list(zip(*columns, strict=True))


def _column(field: "Field[Any, Any]", values: list[Any], ids: Ids) -> list[Any]:
    convert = _converter(field, ids)
    if field.is_relation and not field.null:
        return list(map(convert, values))
    keys = list(map(to_json, values)) if isinstance(field, JSONField) else values
    distinct = dict(zip(keys, values, strict=True)).items()
    stored = {key: None if raw is None and field.null else convert(raw) for key, raw in distinct}
    return list(map(stored.__getitem__, keys))


def _converter(field: "Field[Any, Any]", ids: Ids) -> Callable[[Any], object]:
    if isinstance(field.related_model, type):
        return ids[field.related_model].__getitem__
    connection, choices = connections["default"], dict(field.flatchoices)

    def convert(raw: object) -> object:
        if (value := field.to_python(raw)) is None:
            raise ValueError(field.name)
        if isinstance(field, JSONField):
            return json.dumps(value)
        if value != "":
            for validator in field.validators:
                validator(value)
            if choices and value not in choices:
                raise ValueError(field.name)
        # Both databases take 0 and 1, and sqlite3 is slow to bind a bool.
        return int(value) if type(value) is bool else field.get_db_prep_save(value, connection)

    return convert


def _check_stage(stage: Stage) -> object:
    return stage.rule_set, stage.ranking_settings, dict(stage.options)
