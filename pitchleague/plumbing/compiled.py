"""Queries that skip Django's compiler, for the requests that a hall of tables sends all evening.

Django takes several times as long to build and compile a query as the database takes to run it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connections
from django.db.models import Expression, Model, QuerySet
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

M = TypeVar("M", bound=Model)

_ROWS_A_STATEMENT = 500


class CompiledQuery(Generic[M]):
    """`CompiledQuery(rows, "a", "b__lt").all(1, 2)` is `list(rows.filter(a=1, b__lt=2))`.

    `rows` gives whole instances, with `select_related` if wanted, and no annotations.
    For a relation, pass its id. None matches nothing.
    """

    def __init__(self, rows: QuerySet[M], *lookups: str) -> None:
        self._rows, self._lookups = rows, lookups

    def all(self, *values: object) -> list[M]:
        return list(self._statement.run(values))

    def first(self, *values: object) -> M | None:
        return next(self._statement.run(values), None)

    @cached_property
    def _statement(self) -> "_Statement":
        query: Any = self._rows.query
        parameters = {}
        for position, lookup in enumerate(self._lookups):
            _, _, [field], _ = query.names_to_path(lookup.split("__"), query.get_meta())
            parameters[lookup] = _Parameter(position, field)
        return _Statement(self._rows.filter(**parameters))


class _Parameter(Expression):
    def __init__(self, position: int, field: Any) -> None:
        super().__init__(field)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Statement:
    """Makes instances as Django's `ModelIterable` does."""

    def __init__(self, rows: QuerySet[Any]) -> None:
        compiler: Any = rows.query.get_compiler("default")
        self.sql, self.parameters = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        self.model, self.compiler = rows.model, compiler
        self.names = [columns[x].target.attname for x in compiler.klass_info["select_fields"]]
        self.converters = compiler.get_converters(columns)
        self.related = get_related_populators(compiler.klass_info, compiler.select, "default")

    def run(self, values: tuple[object, ...]) -> Iterator[Any]:
        connection = connections["default"]
        parameters = [
            each.output_field.get_db_prep_value(values[each.position], connection)
            if isinstance(each, _Parameter)
            else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            rows = cursor.fetchall()
        for row in self.compiler.apply_converters(rows, self.converters):
            instance = self.model.from_db("default", self.names, row[: len(self.names)])
            for related in self.related:
                related.populate(row, instance)
            yield instance


def update_row(row: Model, names: Sequence[str], **only_if: object) -> bool:
    """Save these fields, which hold plain values. False if no row matched `only_if`."""
    connection, meta = connections["default"], row._meta
    fields: dict[str, Any] = {name: meta.get_field(name) for name in (*names, *only_if)}
    fields["pk"] = meta.pk
    changes, conditions, parameters = [], [], []
    for name in names:
        changes.append(f'"{fields[name].column}" = %s')
        parameters.append(fields[name].get_db_prep_save(getattr(row, name), connection))
    for name, value in {"pk": row.pk, **only_if}.items():
        conditions.append(f'"{fields[name].column}" {"IS NULL" if value is None else "= %s"}')
        if value is not None:
            parameters.append(fields[name].get_db_prep_value(value, connection))
    statement = f'UPDATE "{meta.db_table}" SET {", ".join(changes)} WHERE '
    with connection.cursor() as cursor:
        cursor.execute(statement + " AND ".join(conditions), parameters)
        return bool(cursor.rowcount)


def insert_rows(rows: Sequence[Model]) -> list[int]:
    """Insert instances of one model, with plain values and an automatic id. Gives the ids."""
    connection, ids = connections["default"], []
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        batch, meta = rows[start : start + _ROWS_A_STATEMENT], rows[0]._meta
        fields = [field for field in meta.concrete_fields if not field.primary_key]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        marks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(batch))
        statement = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES {marks} RETURNING id'
        values = [
            f.get_db_prep_save(getattr(row, f.attname), connection) for row in batch for f in fields
        ]
        with connection.cursor() as cursor:
            cursor.execute(statement, values)
            ids += [pk for (pk,) in cursor.fetchall()]
    return ids
