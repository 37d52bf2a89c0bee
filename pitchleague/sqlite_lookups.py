"""Lets a query on SQLite name any number of rows, as `__in` and `prefetch_related` do.

Django writes a foreign key's prefetch as one OR for each row, and SQLite refuses more than 1,000.
It writes `__in` as one parameter for each value, and most builds refuse more than 32,766.
"""

import json
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.expressions import ColPairs  # type: ignore[attr-defined]
from django.db.models.fields.tuple_lookups import TupleIn  # type: ignore[import-untyped]
from django.db.models.lookups import In
from django.db.models.sql.compiler import SQLCompiler

LONG_LIST = 250


def _long_list_as_json(lookup: Any, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
    is_list = lookup.rhs_is_direct_value() and not isinstance(lookup.lhs, ColPairs)
    if is_list and len(lookup.rhs) > LONG_LIST:
        marks, values = lookup.process_rhs(compiler, connection)
        is_plain = marks == f"({', '.join(['%s'] * len(values))})"
        if is_plain and all(isinstance(value, int | str) for value in values):
            column, params = lookup.process_lhs(compiler, connection)
            return f"{column} IN (SELECT value FROM json_each(%s))", (*params, json.dumps(values))
    return lookup.as_sql(compiler, connection)


def _one_column_as_list(lookup: Any, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> Any:
    if lookup.rhs_is_direct_value() and len(lookup.lhs) == 1:
        [column] = lookup.lhs
        return compiler.compile(In(column, [value for (value,) in lookup.rhs]))
    return lookup.as_sql(compiler, connection)


def install() -> None:
    """Django compiles an expression with its `as_<vendor>` method, if it has one."""
    for lookup, as_sqlite in ((In, _long_list_as_json), (TupleIn, _one_column_as_list)):
        setattr(lookup, "as_sqlite", as_sqlite)  # noqa: B010 (the stubs have no such method)
