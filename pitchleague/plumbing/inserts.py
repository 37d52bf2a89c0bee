"""Inserts and updates many rows that differ in a few fields, with no model instance for each.

A game is a dozen rows, and `bulk_create` spends ten times as long on them as the database does.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, compress, islice
from operator import itemgetter
from typing import Any

from django.db import connections, models, transaction

_BATCH = 5_000
_ROWS_A_STATEMENT = 100
_ID = '"id"'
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

    return insert_stored(model, [*own, *shared], (stored(*row) for row in rows))


def insert_stored(
    model: type[models.Model],
    fields: "Sequence[models.Field[Any, Any]]",
    rows: Iterable[Sequence[Any]],
) -> list[Any]:
    """Rows of values that are ready for the database. Gives their ids."""
    connection, remaining, ids = connections["default"], iter(rows), []
    quote = connection.ops.quote_name
    table, columns = quote(model._meta.db_table), [quote(str(field.column)) for field in fields]
    write = _copy if connection.vendor == "postgresql" else _insert
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        while batch := list(islice(remaining, _BATCH)):
            # A column of nulls is left out, since sqlite3 is slow to bind None.
            used = [
                not field.null or any(row[x] is not None for row in batch)
                for x, field in enumerate(fields)
            ]
            batch = [tuple(compress(row, used)) for row in batch] if False in used else batch
            with connection.wrap_database_errors:
                ids += write(cursor, table, list(compress(columns, used)), batch)
    return ids


def _insert(cursor: Any, table: str, columns: list[str], rows: list[Sequence[Any]]) -> list[Any]:
    """SQLite has one writer, so the new ids are consecutive."""
    # With OR FAIL it keeps no journal of each statement. The transaction is rolled back instead.
    start = f"INSERT OR FAIL INTO {table} ({', '.join(columns)}) VALUES "
    marks, remaining = f"({', '.join(['%s'] * len(columns))})", iter(rows)
    full, rest = divmod(len(rows), _ROWS_A_STATEMENT)
    for statements, size in ((full, _ROWS_A_STATEMENT), (1, rest)):
        if statements and size:
            values = [list(chain.from_iterable(islice(remaining, size))) for _ in range(statements)]
            cursor.executemany(start + ", ".join([marks] * size), values)
    if _ID in columns:
        return list(map(itemgetter(columns.index(_ID)), rows))
    [(last,)] = cursor.db.connection.execute("SELECT last_insert_rowid()")
    return list(range(last - len(rows) + 1, last + 1))


def _copy(cursor: Any, table: str, columns: list[str], rows: list[Sequence[Any]]) -> list[Any]:
    """COPY returns no ids, so they are drawn first."""
    if _ID not in columns:
        sequence = "(SELECT pg_get_serial_sequence(%s, 'id')::regclass)"
        cursor.execute(
            f"SELECT nextval({sequence}) FROM generate_series(1, %s)", [table, len(rows)]
        )
        rows = [(*pk, *row) for pk, row in zip(cursor.fetchall(), rows, strict=True)]
        columns = [_ID, *columns]
    with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    return list(map(itemgetter(columns.index(_ID)), rows))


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
