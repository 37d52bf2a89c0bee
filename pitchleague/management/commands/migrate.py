"""Django's `migrate`, in one transaction.

Django records a migration only after committing it, so a kill between the two leaves tables that
the next start fails to make again.
"""

from typing import Any

from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from pitchleague.plumbing.copies import copy_database


class Command(migrate.Command):
    help = (
        "Create or upgrade the database, whole or not at all. Other commands do it as they start."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        if not (options["plan"] or options["check_unapplied"]):
            self._copy_before_upgrade()
        # Release 1.0.0 could be killed with an app's first tables made and not recorded.
        options["fake_initial"] = True
        # SQLite can turn these checks off only outside a transaction. Each migration runs its own.
        with connection.constraint_checks_disabled(), transaction.atomic():
            super().handle(*args, **options)

    def migration_progress_callback(
        self, action: str, migration: Any = None, fake: bool = False
    ) -> None:
        if action.endswith("apply_success") and connection.vendor == "postgresql":
            connection.check_constraints()  # A table with deferred checks cannot be altered.
        super().migration_progress_callback(action, migration, fake)

    def _copy_before_upgrade(self) -> None:
        executor = MigrationExecutor(connection)
        behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        upgrading = behind and executor.loader.applied_migrations
        if upgrading and (copy := copy_database("before-upgrade")):
            self.stderr.write(f"Upgrading the database. A copy of the old one is {copy}", str)
