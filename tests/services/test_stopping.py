"""What is left in the data folder after Ctrl-C, and after `kill -9`."""

import json
import shutil
import signal
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.services.installation import Installation

pytestmark = pytest.mark.drill

# The worst moment: the migration's tables are made, and it is not yet recorded.
KILLED_MIGRATION = """
import os, signal
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

record = MigrationRecorder.record_applied
MigrationRecorder.record_applied = lambda self, app, name: (
    os.kill(os.getpid(), signal.SIGKILL) if app == "accounts" else record(self, app, name)
)
call_command("migrate")
"""


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def test_a_killed_first_start_leaves_nothing_and_ctrl_c_leaves_everything(installation, tmp_path):
    database = installation.data_dir / "pitchleague.sqlite3"
    killed = installation.run("shell", "--command", KILLED_MIGRATION, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert query(database, "SELECT name FROM sqlite_master") == []

    with installation.server() as server:
        game = json.dumps({"rules": "four-point", "sides": [["Ann"], ["Bea"]]})
        started = server.request(
            "POST", "/api/v1/games/", game, {"Content-Type": "application/json"}
        )
        assert started.status == 201
        server.signal(signal.SIGINT)
        assert server.popen.wait(timeout=60) == 0

    [copy] = (installation.data_dir / "copies").glob("stopped-*")
    assert str(copy) in server.output
    for file in (shutil.copy(database, tmp_path / "without-its-wal"), copy):
        assert query(file, "SELECT count(*) FROM scoring_game") == [(1,)]


def test_a_killed_first_migration_leaves_nothing_in_postgresql(postgres, tmp_path):
    site = Installation(tmp_path, DATABASE_URL=(url := postgres.create_database()))

    killed = site.run("shell", "--command", KILLED_MIGRATION, check=False)

    assert killed.returncode == -signal.SIGKILL
    with psycopg.connect(url) as database:
        assert not database.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").rowcount
