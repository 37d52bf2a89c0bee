"""What release 1.0.0 stored opens whole. 1.0.0/README.md says how its files were made."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from leagues.backups.archive.zip_file import Archive
from leagues.backups.services.restoring import restore_site, restore_upload
from pitchleague.accounts.tokens import issue_token
from tests.cast import DESK
from tests.released.answers import answers, doors

RELEASED = Path(__file__).with_name("1.0.0")


def unpacked(name):
    return gzip.decompress((RELEASED / name).read_bytes())


def expected_on(vendor):
    """What 1.0.0 answered, with the one table that a corrected rule moves."""
    expected = json.loads(unpacked(f"{vendor}.json.gz"))
    # Player 07 sat out the only round played, and now scores the average of those who played it.
    social = expected["answers"]["competitions/social-night/exports/standings.json"]
    sat_out = social.pop() | {"rank": 5, "points_for": 11.25, "points_against": 11.25}
    social[4:] = [sat_out, *(row | {"rank": row["rank"] + 1} for row in social[4:])]
    return expected


def assert_says_the_same(now, then):
    """A later release may add columns. The databases order an object's keys differently."""

    readers = {
        "pitchleague_data": lambda cell: json.loads(cell or "{}"),
        "points": lambda cell: sorted(str(cell).split("; ")),
    }

    def cells(row, columns):
        return {name: readers.get(name, repr)(row[name]) for name in columns}

    assert now.keys() == then.keys()
    for path, rows in then.items():
        columns = rows[0].keys() if rows else ()
        assert [cells(r, columns) for r in now[path]] == [cells(r, columns) for r in rows], path


def assert_keys_work(found, expected):
    assert [path for path in expected["works"] if found[path] >= 400] == []
    assert {found[path] for path in expected["revoked"]} == {404}


def rows_in(path):
    with path.open("rb") as file:
        archive = Archive(file)
        return {table.name: list(archive.rows(table)) for table in archive.tables}


def open_database(site, vendor, tmp_path):
    expected, backup = expected_on(vendor), tmp_path / "upgraded.zip"
    keys = {name: value for name, value in expected.items() if name != "answers"}
    code = f"from tests.released.answers import report; report({str(backup)!r}, {keys!r})"

    found = json.loads(site.run("shell", "--verbosity=0", "--command", code).stdout)

    # The migrations and the archive's upgrade steps must agree on every row.
    assert rows_in(backup) == rows_in(RELEASED / f"{vendor}.zip")
    assert_says_the_same(found.pop("answers"), expected["answers"])
    assert_keys_work(found.pop("doors"), expected)
    assert found == {"signs in": True, "invitations": 1, "import undone": True}


@pytest.mark.drill
def test_its_sqlite_database(installation, tmp_path):
    installation.data_dir.mkdir()
    (installation.data_dir / "pitchleague.sqlite3").write_bytes(unpacked("pitchleague.sqlite3.gz"))
    # As 1.0.0 left it when it was killed between making these tables and recording that.
    with closing(sqlite3.connect(installation.data_dir / "pitchleague.sqlite3")) as old, old:
        old.execute("DELETE FROM django_migrations WHERE app = 'sessions'")

    open_database(installation, "sqlite", tmp_path)

    assert len(list((installation.data_dir / "copies").glob("before-upgrade-*.sqlite3"))) == 1


@pytest.mark.drill
def test_its_postgresql_database(installation, postgres, tmp_path):
    installation.environment["DATABASE_URL"] = url = postgres.create_database()
    with psycopg.connect(url) as old:
        # Without the lines that only psql reads.
        old.execute(re.sub(rb"(?m)^\\(un)?restrict .*", b"", unpacked("postgresql.sql.gz")))

    open_database(installation, "postgresql", tmp_path)


def test_its_archive_of_a_site(db):
    expected = expected_on("sqlite")

    with (RELEASED / "sqlite.zip").open("rb") as file:
        restore_site(file, replace=False, by=DESK)

    assert_says_the_same(answers(expected["token"]), expected["answers"])
    assert_keys_work(doors(expected), expected)


def test_its_archive_of_a_club(outsider):
    with (RELEASED / "club.zip").open("rb") as file:
        restore_upload(file, owner=outsider, replace=False)

    assert_says_the_same(answers(issue_token(outsider, "tests")), expected_on("sqlite")["answers"])
