"""Sends PostgreSQL a statement apart from its values, so that one used often can be prepared."""

from typing import Any, Self

from psycopg import ClientCursor, Cursor

MOST_BOUND_VALUES = 200


class BindingCursor(Cursor[Any]):
    """Puts a long list of values in the statement's text, as Django does by default.

    The server takes at most 65,535 apart from it, and deleting a large club names more rows.
    """

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if params and len(params) > MOST_BOUND_VALUES:
            with ClientCursor(self.connection) as client:
                return super().execute(client.mogrify(query, params), prepare=False)
        return super().execute(query, params, **options)
