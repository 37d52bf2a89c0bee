"""Sends PostgreSQL a statement apart from its values, so that one used often can be prepared."""

from typing import Any, Self

from psycopg import ClientCursor, Cursor

MOST_BOUND_VALUES = 200


class BindingCursor(Cursor[Any]):
    """Leaves two kinds of statement to be bound in the client, as Django does with all by default.

    The server takes at most 65,535 values, and deleting a large club names more rows than that.
    And it cannot tell that two values are equal, which DISTINCT and GROUP BY may need to know.
    """

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and (len(params) > MOST_BOUND_VALUES or _compares_expressions(str(query))):
            with ClientCursor(self.connection) as client:
                return super().execute(client.mogrify(query, params), prepare=False)
        return super().execute(query, params, **options)

    def _convert_query(self, query: Any, params: Any = None) -> Any:
        # Django logs `_query`, which psycopg leaves empty for a statement that is already prepared.
        self._query = super()._convert_query(query, params)
        return self._query


def _compares_expressions(statement: str) -> bool:
    return "DISTINCT" in statement or "GROUP BY" in statement
