"""Inserts and updates many rows that differ in a few fields, with no model instance for each.

A game is a dozen rows, and `bulk_create` spends ten times as long on them as the database does.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connections, models

# SQLite takes 32,766 parameters in a statement, and PostgreSQL twice that.
_PARAMETERS = 30_000
_STORED_AS_GIVEN = (models.IntegerField, models.BooleanField, models.CharField)


def insert(pattern: models.Model, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Any]:
    """Rows like the unsaved `pattern`, each with its own values of the named fields. Gives ids."""
    return insert_copies(type(pattern), names, ((pattern, row) for row in rows))


def insert_copies(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[tuple[models.Model, Sequence[Any]]],
) -> list[Any]:
    """The same, where each row names its pattern."""
    connection, meta = connections["default"], model._meta
    by_name = {field.name: field for field in meta.concrete_fields}
    own = [by_name.pop(name) for name in names]
    shared = [field for field in by_name.values() if not field.primary_key]
    converted = _to_convert(own)
    # Holding each pattern keeps its id() from being used again.
    patterns: dict[int, tuple[models.Model, list[Any]]] = {}

    def stored(pattern: models.Model, row: Sequence[Any]) -> list[Any]:
        if id(pattern) not in patterns:
            values = [f.get_db_prep_save(getattr(pattern, f.attname), connection) for f in shared]
            patterns[id(pattern)] = pattern, values
        values = [*row, *patterns[id(pattern)][1]]
        for x, field in converted:
            values[x] = field.get_db_prep_save(values[x], connection)
        return values

    quote = connection.ops.quote_name
    columns = [quote(str(field.column)) for field in (*own, *shared)]
    start = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES "
    marks = f"({', '.join(['%s'] * len(columns))})"
    remaining, ids = iter(rows), []
    with connection.cursor() as cursor:
        while batch := [stored(*row) for row in islice(remaining, _PARAMETERS // len(columns))]:
            statement = f"{start}{', '.join([marks] * len(batch))} RETURNING {quote('id')}"
            cursor.execute(statement, list(chain.from_iterable(batch)))
            ids += [pk for (pk,) in cursor.fetchall()]
    return ids


def update(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], by: str = "id"
) -> None:
    """Each row has the new values of the named fields, and then the value of `by` to look for."""
    connection, meta = connections["default"], model._meta
    by_name = {name: f for f in meta.concrete_fields for name in (f.name, f.attname)}
    fields, values = [by_name[name] for name in (*names, by)], list(map(list, rows))
    if not values:
        return
    for x, field in _to_convert(fields):
        for row in values:
            row[x] = field.get_db_prep_save(row[x], connection)
    quote = connection.ops.quote_name
    *changes, where = [f"{quote(str(field.column))} = %s" for field in fields]
    statement = f"UPDATE {quote(meta.db_table)} SET {', '.join(changes)} WHERE {where}"
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)


def _to_convert(fields: Sequence[Any]) -> list[tuple[int, Any]]:
    return [
        (x, field)
        for x, field in enumerate(fields)
        if not isinstance(getattr(field, "target_field", field), _STORED_AS_GIVEN)
    ]
