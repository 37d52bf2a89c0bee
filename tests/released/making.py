"""Fills a site and saves what it stores, for a `make.py` that runs on its own release."""

import gzip
import json
import os
import runpy
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import django
import pytest


class Clock:
    time = datetime(2026, 6, 10, 19, 30, 0, 123456, tzinfo=UTC)

    def now(self, tz=None):
        return self.time.astimezone(tz)

    def __instancecheck__(self, value):
        return isinstance(value, datetime)


def make(folder, fill, *, club_archive=False):
    """`fill(clock)` returns the site's password, token and keys."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "pitchleague.settings"
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    def save(name, content):
        (folder / name).write_bytes(gzip.compress(content, mtime=0))

    patch, clock = pytest.MonkeyPatch(), Clock()
    patch.setattr("django.utils.timezone.datetime", clock)
    patch.setattr("random._urandom", Random(1).randbytes)
    patch.setattr("uuid.os", type("Seeded", (), {"urandom": Random(2).randbytes}))
    expected = fill(clock)
    answers = runpy.run_path(folder.parent / "answers.py")["answers"]
    expected["answers"] = answers(expected["token"])
    save(f"{connection.vendor}.json.gz", json.dumps(expected, indent=1).encode())
    call_command("backup", folder / f"{connection.vendor}.zip")
    if connection.vendor == "postgresql":
        dump = ["pg_dump", "--no-owner", "--inserts", os.environ["DATABASE_URL"]]
        save("postgresql.sql.gz", subprocess.check_output(dump))
        return
    if club_archive:
        call_command("backup", folder / "club.zip", "--club=elks")
    connection.close()
    save("pitchleague.sqlite3.gz", Path(connection.settings_dict["NAME"]).read_bytes())
