"""Queries that skip Django's compiler, for the requests that a hall sends all evening.

Django takes several times as long to build and compile a query as the database takes to run it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connections
from django.db.models import BigIntegerField, Expression, Model, QuerySet, Value
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

M = TypeVar("M", bound=Model)

_ROWS_A_STATEMENT = 500


class CompiledQuery(Generic[M]):
    """`CompiledQuery(rows, "a", "b__lt").all(1, 2)` is `list(rows.filter(a=1, b__lt=2))`.

    For more than a filter, decorate a function that returns a queryset. It is called only once,
    with placeholders for its ids, numbers, dates and texts, so it must read nothing that changes.

    `all` and `first` give instances, with `select_related` if wanted, and no annotations.
    `tuples` is for a `values_list`. For a relation, pass its id. None matches nothing in a lookup.
    """

    def __init__(
        self, rows: QuerySet[M, Any] | Callable[..., QuerySet[M, Any]], *lookups: str
    ) -> None:
        self._rows, self._lookups = rows, lookups
        self._statement: _Statement | None = None

    def all(self, *values: object) -> list[M]:
        return list(self._compiled(values).instances(values))

    def first(self, *values: object) -> M | None:
        return next(self._compiled(values).instances(values), None)

    def tuples(self, *values: object) -> list[tuple[Any, ...]]:
        return list(map(tuple, self._compiled(values).rows(values)))

    def _compiled(self, values: tuple[object, ...]) -> "_Statement":
        self._statement = self._statement or _Statement(self._with_placeholders(values))
        return self._statement

    def _with_placeholders(self, values: tuple[object, ...]) -> QuerySet[M, Any]:
        if callable(self._rows):
            fields = (
                BigIntegerField() if type(v) is int else Value(v).output_field for v in values
            )
            return self._rows(*(_Parameter(*each) for each in enumerate(fields)))
        query: Any = self._rows.query
        parameters = {}
        for position, lookup in enumerate(self._lookups):
            _, _, [field], _ = query.names_to_path(lookup.split("__"), query.get_meta())
            parameters[lookup] = _Parameter(position, field)
        return self._rows.filter(**parameters)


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
        self.model, self.compiler = rows.model, compiler
        self.converters = compiler.get_converters([column for column, _, _ in compiler.select])

    def rows(self, values: tuple[object, ...]) -> Any:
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
        return self.compiler.apply_converters(rows, self.converters) if self.converters else rows

    def instances(self, values: tuple[object, ...]) -> Iterator[Any]:
        names, populators = self._layout
        for row in self.rows(values):
            instance = self.model.from_db("default", names, row[: len(names)])
            for related in populators:
                related.populate(row, instance)
            yield instance

    @cached_property
    def _layout(self) -> tuple[list[str], list[Any]]:
        select, info = self.compiler.select, self.compiler.klass_info
        names = [select[x][0].target.attname for x in info["select_fields"]]
        return names, get_related_populators(info, select, "default")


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
