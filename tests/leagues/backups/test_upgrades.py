from pathlib import Path

import pytest

from leagues.backups.archive import upgrades
from leagues.backups.archive.contents import TABLES
from leagues.backups.archive.upgrades import (
    AddColumn,
    AddTable,
    Rewrite,
    tables_added_since,
    upgraded,
)
from leagues.backups.archive.zip_file import Archive
from scoring.engine import Refusal

FIRST = Path(__file__).with_name("version-1.zip")


def test_the_steps_lead_from_the_first_version_to_todays_tables_and_columns():
    """If this fails, add a line to the newest step in leagues/backups/archive/upgrades.py."""
    with FIRST.open("rb") as file:
        archive = Archive(file)
        read, added = upgraded(archive._stored_rows, 1), tables_added_since(1)

        assert {table.name for table in TABLES} == archive.manifest.tables.keys() | added
        for table in TABLES:
            rows = list(read(table.name))
            assert rows or table.name in added
            assert all(row.keys() == table.columns.keys() for row in rows), table.name


def test_an_archive_takes_only_the_steps_after_its_version_and_in_order(monkeypatch):
    steps = {
        2: [AddColumn("clubs", "listed", False), AddTable("notices")],
        3: [
            AddColumn("clubs", "hidden", lambda row: not row["listed"]),
            Rewrite("notices", lambda read: [{"club": row["id"]} for row in read("clubs")]),
        ],
    }
    monkeypatch.setattr(upgrades, "STEPS", steps)
    monkeypatch.setattr(upgrades, "VERSION", 3)

    first = upgraded({"clubs": [{"id": 7}]}.get, 1)
    second = upgraded({"clubs": [{"id": 7, "listed": True}]}.get, 2)

    assert list(first("clubs")) == [{"id": 7, "listed": False, "hidden": True}]
    assert list(first("notices")) == [{"club": 7}]
    assert list(second("clubs")) == [{"id": 7, "listed": True, "hidden": False}]
    assert (tables_added_since(1), tables_added_since(2)) == ({"notices"}, set())


def test_a_row_that_a_step_cannot_read_is_called_damaged(monkeypatch):
    failing = AddColumn("users", "more", lambda row: row["gone"])
    monkeypatch.setitem(upgrades.STEPS, 2, [*upgrades.STEPS[2], failing])

    with FIRST.open("rb") as file, pytest.raises(Refusal, match=r"damaged \(users.jsonl cannot"):
        list(Archive(file).rows(TABLES[0]))
