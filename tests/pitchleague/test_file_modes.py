import os
import stat

import pytest
from django.db.utils import ConnectionHandler

from pitchleague.environment import Environment


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")}


def test_a_new_database_and_its_side_files_are_private(db, tmp_path):
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "own.db"}
    config["OPTIONS"] = {"init_command": "PRAGMA journal_mode=WAL"}
    connection = ConnectionHandler({"default": config})["default"]

    connection.cursor().execute("CREATE TABLE names (name)")
    found = modes(tmp_path)
    connection.close()

    assert found == dict.fromkeys(["own.db", "own.db-wal", "own.db-shm"], 0o600)


def test_existing_files_are_made_private_and_other_peoples_are_left_alone(tmp_path):
    (tmp_path / "copies").mkdir()
    for name in ("pitchleague.sqlite3", "pitchleague.sqlite3-wal", "copies/daily.sqlite3", "notes"):
        (tmp_path / name).touch()
    (tmp_path / "secret_key").write_text("k" * 50)

    Environment({"PITCHLEAGUE_DATA_DIR": str(tmp_path)})

    assert {name: mode for name, mode in modes(tmp_path).items() if mode != 0o600} == {
        "copies": 0o700,
        "notes": 0o644,
    }
