"""Lets the restore of a large archive into an empty PostgreSQL site check references in bulk.

A foreign key checks each new row with a query of its own, which takes longer than writing the row.
One that is added afterwards checks the whole table with one join.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, ProgrammingError, connection, transaction

from leagues.models import Club, Match, MatchGame, MatchSide, Seat

MANY_MATCHES = 5_000

_LARGE = (Match, MatchSide, MatchSide.entries.through, MatchGame, Seat)
# Not the key to the games, since dropping it would lock out quick games.
_KEYS = """
    SELECT conrelid::regclass, confrelid::regclass, quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])
    AND confrelid <> 'scoring_game'::regclass
"""


@contextmanager
def checked_at_the_end(matches: int) -> Iterator[None]:
    """Use it first in a transaction, whose rollback also brings the keys back."""
    large = connection.vendor == "postgresql" and matches >= MANY_MATCHES
    dropped = _drop_keys() if large and not Club.with_hidden.exists() else []
    yield
    with connection.cursor() as cursor:
        for table, _, name, definition in dropped:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _drop_keys() -> list[tuple[str, str, str, str]]:
    """It drops none if a table is in use, or if this database user does not own them."""
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(_KEYS, [[model._meta.db_table for model in _LARGE]])
            keys: list[tuple[str, str, str, str]] = cursor.fetchall()
            for table, target, name, _ in keys:
                cursor.execute(f"LOCK TABLE {table}, {target} NOWAIT")
                cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
            return keys
    except (OperationalError, ProgrammingError):
        return []
