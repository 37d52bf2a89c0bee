"""Base classes for commands: a failure is one line on standard error and a non-zero exit."""

import os
import sqlite3
import sys
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.base import SystemCheckError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

ENVIRONMENT_CHECKS = "environment"
INTERRUPTED = 130
OLDEST_SQLITE = (3, 35)  # The first with RETURNING.
_OUR_APPS = {"pitchleague", "accounts", "scoring", "leagues"}


class Error(CommandError):
    """Django prints the class's name before the message, and this one reads best."""


class PlainCommand(BaseCommand):
    """A command that needs no database."""

    #: The exceptions whose text is written for the user, and is printed as it is.
    refusals: tuple[type[Exception], ...] = ()

    requires_system_checks: Any = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
        "--skip-checks",
    }

    def prepare(self) -> None:
        """Runs before `handle`."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except SystemCheckError:
            raise
        except BrokenPipeError:
            # The reader, such as `head`, closed the pipe. Keep the last flush from failing too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except KeyboardInterrupt:
            raise Error("Interrupted.", returncode=INTERRUPTED) from None
        except Exception as error:
            raise Error(self._explain(error), returncode=getattr(error, "returncode", 1)) from error

    def _explain(self, error: Exception) -> str:
        if isinstance(error, ValidationError):
            return " ".join(error.messages)
        if isinstance(error, (CommandError, *self.refusals)):
            return str(error)
        if isinstance(error, OSError) and error.strerror:
            return (
                f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
            )
        first_line = str(error).partition("\n")[0]
        if isinstance(error, DatabaseError | sqlite3.Error):
            return f"The database failed: {first_line}"
        return f"{type(error).__name__}: {first_line} (--traceback shows where)"


class DatabaseCommand(PlainCommand):
    """A command that checks the settings, then creates or upgrades the database."""

    def prepare(self) -> None:
        self.check(tags=[ENVIRONMENT_CHECKS])
        if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise CommandError(
                f"This Python has SQLite {sqlite3.sqlite_version} and Pitchleague needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later, so install a newer Python."
            )
        executor = MigrationExecutor(connection)
        unknown = set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations)
        if any(app in _OUR_APPS for app, _ in unknown):
            raise CommandError(
                "Your data was saved by a newer Pitchleague than this one, so use the newer one."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, stderr=self.stderr)
