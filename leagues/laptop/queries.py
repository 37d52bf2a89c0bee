"""The copies of a laptop's database, and what each holds."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from django.db import connection

from leagues.models import Club, MatchGame, Payment, Player
from pitchleague.plumbing.copies import dated_copies
from scoring.engine.wording import counted, listed
from scoring.models import Game

_OCCASIONS = {
    "daily": "The day’s first copy",
    "hourly": "While Pitchleague was running",
    "stopped": "When Pitchleague was stopped",
    "before-upgrade": "Before an upgrade",
    "before-restore": "Before going back to another copy",
}


class Contents(NamedTuple):
    clubs: list[str]
    players: int
    games: int
    payments: int

    def __str__(self) -> str:
        counts = {"player": self.players, "finished game": self.games, "payment": self.payments}
        held = listed([counted(count, word) for word, count in counts.items()])
        return f"{listed(self.clubs) if self.clubs else 'No club'}: {held}"


@dataclass(frozen=True)
class Copy:
    path: Path
    taken: datetime
    occasion: str

    @cached_property
    def contents(self) -> Contents | None:
        """None if it is damaged."""
        # As immutable, or SQLite would leave -wal and -shm files beside it.
        address = f"{self.path.as_uri()}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                return _contents(database.cursor())
        except sqlite3.Error:
            return None


def list_copies() -> list[Copy]:
    """Newest first."""
    occasions = _OCCASIONS.items() if connection.vendor == "sqlite" else ()
    found = (Copy(*each, why) for label, why in occasions for each in dated_copies(label).items())
    return sorted(found, key=lambda copy: copy.taken, reverse=True)


def present_contents() -> Contents:
    with connection.cursor() as cursor:
        return _contents(cursor)


def _contents(cursor: Any) -> Contents:
    """In SQL that suits the tables of every release."""

    def count(rows: str) -> int:
        return int(cursor.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])

    rows = cursor.execute(f"SELECT * FROM {Club._meta.db_table} ORDER BY id").fetchall()
    clubs = [dict(zip((c[0] for c in cursor.description), row, strict=True)) for row in rows]
    names = {str(club["id"]): club["name"] for club in clubs if not club.get("hidden_at")}
    set_aside = f"SELECT game_id FROM {MatchGame._meta.db_table} WHERE detached"
    return Contents(
        list(names.values()),
        count(f"{Player._meta.db_table} WHERE club_id IN ({', '.join(names)})"),
        count(f"{Game._meta.db_table} WHERE finished AND id NOT IN ({set_aside})"),
        count(Payment._meta.db_table),
    )
