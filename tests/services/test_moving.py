"""The demo moves from a laptop to a server."""

from zipfile import ZipFile

import pytest

from tests.services.installation import Installation

RESTORE_NOTE = b"Restored from the backup"


def contents(path):
    with ZipFile(path) as archive:
        tables = (name for name in archive.namelist() if name.endswith(".jsonl"))
        return {
            name: [row for row in archive.read(name).splitlines() if RESTORE_NOTE not in row]
            for name in tables
        }


@pytest.mark.drill
@pytest.mark.starts_first
def test_from_sqlite_to_postgresql_with_equal_content(installation, postgres, tmp_path):
    server = Installation(tmp_path / "server", DATABASE_URL=postgres.create_database())
    installation.run("demo", "--no-serve")

    installation.run("backup", first := tmp_path / "laptop.zip")
    server.run("restore", first)
    server.run("backup", second := tmp_path / "server.zip")

    assert contents(second) == contents(first)
    assert len(contents(first)["hands.jsonl"]) > 500
    standings = (
        "export",
        "standings",
        "--club=demo",
        "--competition=winter-league",
        "--format=json",
    )
    assert server.run(*standings).stdout == installation.run(*standings).stdout
