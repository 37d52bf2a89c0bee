"""Puts every club and game back as a copy of the database has them, while the server runs.

The rows are replaced in one transaction, so the other processes see all of it or none, and a hand
is either in the copy that is taken first or is saved afterwards. Accounts and sign-ins stay as they
are. So do the tables' sequences, so an id that a cache knows is never given to another row.
"""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from leagues.core.log import log
from leagues.laptop.queries import Copy, present_contents
from leagues.models import Club, Competition, Email, Mailbox
from pitchleague.accounts.models import User
from pitchleague.plumbing.copies import drop_old_copies, take_copy
from pitchleague.plumbing.files import discard
from pitchleague.plumbing.inserts import insert_stored
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.models import Game

DAMAGED = "That copy is damaged, so nothing was changed. Choose another."
_NEWER = "A newer Pitchleague made that copy, so nothing was changed. Upgrade first."
_CHANGED = "Nothing was changed, because more has been saved since you were asked. Read this again."


def restore_copy(copy: Copy, *, when: str, seen: str, by: Actor) -> None:
    """`seen` is what the person was told that the laptop holds now."""
    try:
        with TemporaryDirectory(prefix="pitchleague-", ignore_cleanup_errors=True) as folder:
            staged = shutil.copyfile(copy.path, Path(folder, copy.path.name))
            users = _check_and_upgrade(staged)
            with (
                ExitStack() as undo,
                closing(sqlite3.connect(staged)) as source,
                transaction.atomic(),
            ):
                if seen != str(present_contents()):
                    raise Refusal(_CHANGED)
                before = take_copy("before-restore")
                # An attempt that fails changes nothing, so its copy must not displace an older one.
                undo.callback(discard, before)
                transaction.on_commit(undo.pop_all)
                _replace_rows(source, users)
                for club in Club.objects.all():
                    log(club, by, f"Went back to the laptop’s safety copy of {when}.")
            drop_old_copies("before-restore", before)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise Refusal(
            f"That could not be done, so nothing was changed ({error}). "
            "Check that the disk has room, or choose another copy."
        ) from error


def _check_and_upgrade(staged: Path) -> list[User]:
    """Returns the copy's accounts."""
    try:
        with _as_default_database(staged), connection.cursor() as cursor:
            is_whole = cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            executor = MigrationExecutor(connection)
            loader = executor.loader
            if not (is_whole and loader.applied_migrations):
                raise Refusal(DAMAGED)
            if set(loader.applied_migrations) - set(loader.disk_migrations):
                raise Refusal(_NEWER)
            executor.migrate(loader.graph.leaf_nodes(), fake_initial=True)
            return list(User.objects.order_by("pk"))
    except (sqlite3.Error, DatabaseError) as error:
        if getattr(error.__cause__ or error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise
        raise Refusal(DAMAGED) from error


@contextmanager
def _as_default_database(path: Path) -> Iterator[None]:
    """For this thread alone. Data migrations always write to the default database."""
    live = connections[DEFAULT_DB_ALIAS]
    other = connections[DEFAULT_DB_ALIAS] = live.copy()
    other.settings_dict["NAME"] = path
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = live
        other.close()


def _replace_rows(source: sqlite3.Connection, users: list[User]) -> None:
    games = _game_versions()
    stopped = list(Mailbox.objects.filter(stopped=True))
    accounts = {user.pk: _account_today(user).pk for user in users}
    source.create_function("account_today", 1, accounts.get)
    for app in ("scoring", "leagues"):
        for model in apps.get_app_config(app).get_models(include_auto_created=True):
            _replace_table(source, model)

    # Browsers and each process's caches know the old versions, perhaps with other contents.
    fresh = time.time_ns() // 1000
    Club.with_hidden.update(results_version=fresh)
    Competition.objects.update(version=fresh, live_version=fresh)
    for pk, restored in _game_versions().items():
        if (before := games.get(pk, restored)) != restored:
            Game.objects.filter(pk=pk).update(version=max(before[0], restored[0]) + 1)

    # What was waiting then may have been sent since, and whoever has stopped their email stays so.
    Email.objects.filter(state=Email.State.WAITING).update(due_at=None, in_flight=False)
    clubs = set(Club.objects.values_list("pk", flat=True))
    for box in (each for each in stopped if each.club_id in clubs):
        kept = {"key": box.key, "stopped": True}
        Mailbox.objects.update_or_create(kept, club_id=box.club_id, digest=box.digest)


def _game_versions() -> dict[UUID, tuple[int, UUID | None]]:
    rows = Game.objects.values_list("pk", "version", "last")
    return {pk: (version, last) for pk, version, last in rows}


def _account_today(old: User) -> User:
    """One that only the copy has comes back, as it must if the database was lost and begun anew."""
    same = User.objects.filter(pk=old.pk, created_at=old.created_at).first()
    kept = {name: getattr(old, name) for name in ("name", "password", "created_at", "is_active")}
    return same or User.objects.get_or_create(kept, email=old.email)[0]


def _replace_table(source: sqlite3.Connection, model: type[Model]) -> None:
    table, fields = f'"{model._meta.db_table}"', model._meta.concrete_fields
    read = ", ".join(
        f'account_today("{f.column}")' if f.related_model is User else f'"{f.column}"'
        for f in fields
    )
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
    insert_stored(model, fields, source.execute(f"SELECT {read} FROM {table}"))
