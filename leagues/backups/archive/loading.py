"""Inserts an archive's rows, edited so that a restore brings back no revoked access."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.models import AutoField, Field, Model, Q

from leagues.backups.archive.comparing import CLUB_ACCESS_COLUMNS, KEY_COLUMNS, ClubSummary
from leagues.backups.archive.contents import BY_NAME, ArchiveTable
from leagues.backups.archive.stored_values import BAD_VALUE, stored_rows
from leagues.backups.archive.upgrades import ArchiveRow
from leagues.backups.archive.zip_file import Archive, Progress, damaged, refusing_damage
from leagues.models import Club, Competition, MatchGame
from pitchleague.accounts.models import User
from pitchleague.plumbing.inserts import insert_stored
from scoring.engine import Refusal
from scoring.models import Game, Scorer

BATCH = 5000
# A hidden club's links are written with their games, and the tables wait for both.
_MOST_LINKS = 2000

# Archived rows, and the same rows as the database stores them.
_Batch = tuple[list[ArchiveRow], list[tuple[Any, ...]]]
_ReadAhead = Callable[[Iterator[_Batch]], Iterator[_Batch]]


@dataclass
class Edits:
    """Changes to make while loading, keyed by table name and then by the row's archived id."""

    # Other values for some of the row's columns.
    values: dict[str, dict[Any, ArchiveRow]] = field(default_factory=lambda: defaultdict(dict))
    skipped: dict[str, set[Any]] = field(default_factory=lambda: defaultdict(set))
    # The id of a row that the site already has, to use in place of the archived one.
    existing: dict[str, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))


class Loader:
    """A bad row raises part of the way through, so use it in a transaction or on a hidden club.

    A row keeps its id if its table is empty, so a site that moves keeps every address. Otherwise
    it takes a new one. A reference is followed only to a row of the same archive.
    """

    def __init__(
        self,
        archive: Archive,
        edits: Edits,
        each_batch: Callable[[], AbstractContextManager[object]] | None = None,
    ) -> None:
        """`each_batch` gives a hidden club's batch a transaction. It is checked outside that."""
        self._archive, self._edits, self._each_batch = archive, edits, each_batch
        self._is_site = archive.manifest.scope == "site"
        self.ids: dict[type[Model], dict[Any, Any]] = defaultdict(dict)
        # The archived ids of a club's games whose links are still to come.
        self._unlinked: set[object] = set()
        # A hidden club's games wait here for their links, since only a link says whose a game is.
        self._waiting: dict[object, tuple[Any, ...]] = {}
        # Browsers and caches may know the versions of rows that had these ids before.
        self.fresh_version = fresh = time.time_ns() // 1000
        self._fixed: dict[type[Model], ArchiveRow] = {
            Club: {"results_version": fresh},
            Competition: {"version": fresh, "live_version": fresh},
            Game: {} if self._is_site else {"hosted": True, "series": None},
        }

    def load(self, progress: Progress | None = None) -> None:
        # A game's own rows come last, by when it has been saved with its link.
        tables = sorted(self._archive.tables, key=lambda t: str(t.club).startswith("game__"))
        with _overlapping() as read_ahead:
            for table in tables:
                try:
                    self._load_table(table, read_ahead)
                except (IntegrityError, DataError, OverflowError):
                    raise clash(table.name.replace("_", " ")) from None
                if progress:
                    progress(table.name, len(self.ids[table.model]))
        if self._unlinked:
            raise damaged("it has a game that is in no competition")

    def _load_table(self, table: ArchiveTable, read_ahead: _ReadAhead) -> None:
        model, ids = table.model, self.ids[table.model]
        numbered = isinstance(model._meta.pk, AutoField)
        # Only a site's archive, which comes from the command line, may choose its ids.
        keep_ids = not numbered or (self._is_site and not model._base_manager.exists())
        fields = [f for f in model._meta.concrete_fields if keep_ids or not f.primary_key]
        ids.update(self._edits.existing[table.name])
        for rows, stored in read_ahead(self._batches(table, fields)):
            old_ids = [row["id"] for row in rows]
            linked = [row["game"] for row in rows] if model is MatchGame else []
            self._unlinked.difference_update(linked)
            if model is Game and not self._is_site:
                self._unlinked.update(old_ids)
            if model is Game and self._each_batch:
                self._waiting.update(zip(old_ids, stored, strict=True))
            else:
                games = [self._waiting.pop(pk) for pk in linked if pk in self._waiting]
                with (self._each_batch or nullcontext)():
                    insert_stored(Game, Game._meta.concrete_fields, games)
                    new_ids = insert_stored(model, fields, stored)
            ids.update(zip(old_ids, [r[0] for r in stored] if keep_ids else new_ids, strict=True))
        with connection.cursor() as cursor:
            if numbered and keep_ids:
                for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
                    cursor.execute(statement)

    def _batches(self, table: ArchiveTable, fields: "list[Field[Any, Any]]") -> Iterator[_Batch]:
        """It may run in another thread, so it makes no query."""
        rows = self._edited_rows(table)
        while batch := list(islice(rows, _MOST_LINKS if table.model is MatchGame else BATCH)):
            yield [row for _, row in batch], self._stored(table, fields, batch)

    def _edited_rows(self, table: ArchiveTable) -> Iterator[tuple[int, ArchiveRow]]:
        skipped = self._edits.skipped[table.name] | self._edits.existing[table.name].keys()
        fixed = table.left_out | self._fixed.get(table.model, {})
        own, seen = self._edits.values[table.name], set()
        for line, row in enumerate(self._archive.rows(table), start=1):
            if type(pk := row["id"]) not in (int, str):
                raise damaged(f"{table.file}, line {line}")
            if pk in seen:
                raise damaged(f"{table.file}, line {line}, repeats an id")
            seen.add(pk)
            if pk not in skipped:
                yield line, (row | fixed | own.get(pk, {}) if fixed or own else row)

    def _stored(
        self,
        table: ArchiveTable,
        fields: "list[Field[Any, Any]]",
        batch: list[tuple[int, ArchiveRow]],
    ) -> list[tuple[Any, ...]]:
        try:
            return stored_rows(table, fields, [row for _, row in batch], self.ids)
        except BAD_VALUE:
            if len(batch) == 1:
                raise damaged(f"{table.file}, line {batch[0][0]}") from None
        # One at a time, to name the line.
        return [row for one in batch for row in self._stored(table, fields, [one])]


@contextmanager
def _overlapping() -> Iterator[_ReadAhead]:
    """While PostgreSQL writes a batch and checks its references, a thread prepares the next.

    SQLite takes turns with Python, since the tables' saves get in between its batches.
    """
    if connection.vendor != "postgresql":
        yield iter
        return

    def read_ahead(batches: Iterator[_Batch]) -> Iterator[_Batch]:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch

    with ThreadPoolExecutor(1, thread_name_prefix="restore") as reader, connection.cursor() as sql:
        # Otherwise every reference is checked at the commit, with Python idle.
        sql.execute("SET CONSTRAINTS ALL IMMEDIATE")
        yield read_ahead
        sql.execute("SET CONSTRAINTS ALL DEFERRED")


def clash(what: str) -> Refusal:
    return Refusal(
        f"The {what} in this backup clash with each other, or with some already on this site. "
        "Nothing was changed."
    )


def keep_todays_keys(edits: Edits, backup: ClubSummary, today: ClubSummary, *, recent: bool) -> int:
    """Replace each key that no longer works, with today's key for the same thing or a new one.

    `recent` means the club's latest safety copy, in which rows deleted since keep their keys.
    Returns how many table cards are new.
    """
    access = {name: today.club[name] for name in CLUB_ACCESS_COLUMNS}
    edits.values["clubs"][backup.club["id"]] = access
    # Removing an organiser replaces the private link along with every other key that they saw.
    recent = recent and backup.club["link_key"] == today.club["link_key"]
    made: Counter[str] = Counter()
    for table, column in KEY_COLUMNS.items():
        stored = {key.value for key in backup.keys[table].values()}
        working = {key.value for key in today.keys[table].values()}
        new_key = BY_NAME[table].columns[column].get_default
        for opens, key in backup.keys[table].items():
            current = today.keys[table].get(opens)
            if key.value in working or (recent and not current):
                continue
            if current and current.value not in stored:
                edits.values[table][key.row_id] = {column: current.value}
            else:
                edits.values[table][key.row_id] = {column: new_key()}
                made[table] += 1
    return made["tables"]


def keep_todays_accounts(edits: Edits, archive: Archive, staffed: set[object]) -> list[str]:
    """An account that is already here stays as it is, and gains no token.

    It gains the archive's roles only if it is the same account that was archived, since anyone can
    sign up with any email. Clubs whose ids are in `staffed` keep today's organisers. Returns the
    emails whose roles were skipped because they now belong to a different account.
    """
    users = list(User.objects.all())
    by_email, by_id = {user.email: user for user in users}, {user.pk: user for user in users}
    same_email, left_out = {}, set()
    for row in archive.read("users"):
        found = [user for user in (by_email.get(row["email"]), by_id.get(row["id"])) if user]
        same = [user for user in found if user.created_at.isoformat() == row["created_at"]]
        if same:
            edits.existing["users"][row["id"]] = same[0].pk
        elif row["email"] in by_email:
            edits.existing["users"][row["id"]] = by_email[row["email"]].pk
            same_email[row["id"]] = row["email"]
    for row in archive.read("api_tokens"):
        if row["user"] in edits.existing["users"]:
            edits.skipped["api_tokens"].add(row["id"])
    for row in archive.read("memberships"):
        if row["club"] in staffed or row["user"] in same_email:
            edits.skipped["memberships"].add(row["id"])
            if row["club"] not in staffed:
                left_out.add(same_email[row["user"]])
    return sorted(left_out)


def keep_todays_scorers(
    edits: Edits, archive: Archive, clubs: list[Club], quick_games: list[Game]
) -> list[Scorer]:
    """A game that is both here and in the archive keeps today's scorers. Returns them, unsaved."""
    if not (clubs or quick_games):
        return []
    hosted = Game.objects.filter(link__competition__club__in=clubs).values_list("pk", flat=True)
    here = {str(pk) for pk in (*hosted, *(game.pk for game in quick_games))}
    both = here & {str(row["id"]) for row in archive.read("games")}
    with refusing_damage():
        edits.skipped["scorers"] = {r["id"] for r in archive.read("scorers") if r["game"] in both}
    # Not `game__in=both`: a large club has more games than a query may have parameters.
    candidates = Scorer.objects.filter(Q(game__in=hosted) | Q(game__hosted=False)).order_by("pk")
    scorers = [scorer for scorer in candidates if str(scorer.game_id) in both]
    for scorer in scorers:
        scorer.pk = None
    return scorers
