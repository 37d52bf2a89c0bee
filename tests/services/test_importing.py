"""Imports in real processes: under `kill -9`, and beside a server."""

import json
from urllib.parse import urlencode

import pytest

from tests.services.installation import Installation

pytestmark = [pytest.mark.drill, pytest.mark.xdist_group("importing")]

# Python loads this in every process, and here it shows which one has answered.
SHOW_OWN_PROCESS = """
import sys
if sys.orig_argv[-1] == "--multiprocessing-fork":
    print("In its own process", file=sys.stderr)
"""


@pytest.fixture(scope="module")
def on_sqlite(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("data"))
    return site, site.call("kill_imports")


def assert_all_or_nothing(outcome):
    # In the first batch, between the two, in the second, after it, and in the last transaction.
    assert outcome["games_left"] == [0, 2, 2, 3, 3]
    assert outcome["imported"] == ["1 result added", "2 scheduled games filled in", "2 new players"]
    assert (outcome["counted"], outcome["clubs"]) == (3, 1)


def test_a_killed_import_saves_all_or_nothing(on_sqlite):
    assert_all_or_nothing(on_sqlite[1])


def test_a_killed_import_saves_all_or_nothing_in_postgresql(postgres, tmp_path):
    site = Installation(tmp_path, DATABASE_URL=postgres.create_database())

    assert_all_or_nothing(site.call("kill_imports"))


def test_a_server_imports_a_large_file_in_another_process_and_only_once(on_sqlite, tmp_path):
    site, scene = on_sqlite
    (tmp_path / "sitecustomize.py").write_text(SHOW_OWN_PROCESS)
    site.environment["PYTHONPATH"] += f":{tmp_path}"
    cookie = {"Cookie": f"{scene['session']}; csrftoken={'a' * 32}"}
    form = cookie | {"Content-Type": "application/x-www-form-urlencoded"}
    sent = urlencode({"csrfmiddlewaretoken": "a" * 64, "previewed": scene["digest"]})

    with site.server() as server:
        first, again = (server.request("POST", scene["preview"], sent, form) for _ in range(2))
        listed = json.loads(server.get("/api/v1/clubs/elks/imports/", cookie).body)["results"]

        assert (first.status, again.status) == (302, 302)
        assert first.getheader("Location") == again.getheader("Location")
        assert [batch["name"] for batch in listed] == ["Łucja.csv", "file.csv"]
        assert server.output.count("In its own process") == 1
