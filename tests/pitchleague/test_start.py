"""What `start` opens and refuses. tests/services/test_starting.py runs the real server."""

import io
import json
import sqlite3
import threading
import webbrowser
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import ifaddr
import pytest
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.recorder import MigrationRecorder

from pitchleague import __version__, console, health, running, server
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.management.commands import start as command
from pitchleague.plumbing.hall import EVERY_INTERFACE
from tests.services.processes import free_port


@pytest.fixture
def laptop(db, settings, tmp_path, monkeypatch):
    """`laptop.start()` runs the command on a pretend network, up to the point of listening."""
    settings.DATA_DIR = tmp_path
    wifi = ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP("192.168.1.5", 24, "wlan0")])
    laptop = SimpleNamespace(port=free_port(), adapters=[wifi], served=[], opened=[])
    laptop.start = lambda *arguments: call_command("start", *arguments, stdout=io.StringIO())
    monkeypatch.setattr(command, "USUAL_PORT", laptop.port)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: laptop.adapters)
    monkeypatch.setattr(server, "run", lambda *address, **_: laptop.served.append(address))
    monkeypatch.setattr(running, "open_once_running", lambda _, url: laptop.opened.append(url))
    monkeypatch.setattr(webbrowser, "open", laptop.opened.append)
    monkeypatch.setattr(console, "keep_awake", lambda: None)
    monkeypatch.setattr(connections, "close_all", lambda: None)
    return laptop


@contextmanager
def answering(port, site_id, version=__version__):
    class Health(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header(running.SITE_HEADER, site_id)
            self.end_headers()
            self.wfile.write(json.dumps({"release": f"{version}-1f2e3d4c"}).encode())

    with HTTPServer(("127.0.0.1", port), Health) as other:
        threading.Thread(target=other.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield
        finally:
            other.shutdown()


def test_the_first_start_serves_the_hall_and_opens_the_browser(laptop, settings):
    laptop.start()

    assert settings.HALL.port == laptop.port
    assert laptop.served == [(EVERY_INTERFACE, laptop.port)]
    assert laptop.opened == [f"http://127.0.0.1:{laptop.port}{opening_path()}"]


def test_a_host_can_be_given_by_name(laptop):
    laptop.start("--host", "localhost")

    assert laptop.served == [("127.0.0.1", laptop.port)]


def test_it_starts_on_no_network(laptop):
    laptop.adapters.clear()

    laptop.start()

    assert laptop.served == [(EVERY_INTERFACE, laptop.port)]


def test_the_port_stays_the_same_from_night_to_night(laptop, tmp_path):
    chosen = free_port()
    laptop.start("--port", chosen)
    laptop.start()
    (tmp_path / "port.txt").write_text("")  # As a power cut can leave it.
    laptop.start()

    assert [port for _, port in laptop.served] == [chosen, chosen, laptop.port]


@pytest.mark.parametrize("version", [__version__, "10.0.0"])
def test_a_second_start_opens_the_running_one(laptop, tmp_path, version):
    with running.start_lock(tmp_path), answering(laptop.port, health.site_id(), version):
        laptop.start("--port", free_port())

    assert laptop.served == []
    assert laptop.opened == [f"http://127.0.0.1:{laptop.port}{opening_path()}"]


def test_an_older_one_that_is_running_must_be_closed_first(laptop):
    with (
        answering(laptop.port, health.site_id(), "1.3.10"),
        pytest.raises(CommandError, match=r"older Pitchleague 1\.3\.10 is still running"),
    ):
        laptop.start()


def test_another_folders_server_is_just_a_busy_port(laptop, settings, tmp_path):
    theirs = health.site_id()
    settings.DATA_DIR = tmp_path / "copied"
    settings.DATA_DIR.mkdir()

    with (
        answering(laptop.port, theirs),
        pytest.raises(CommandError, match=f"Another program is using port {laptop.port}"),
    ):
        laptop.start()

    assert laptop.opened == []
    assert (settings.DATA_DIR / "port.txt").read_text() == str(laptop.port)


def test_a_start_that_never_answers_is_not_waited_for_for_ever(laptop, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "LONGEST_WAIT_SECONDS", 0.1)

    with running.start_lock(tmp_path), pytest.raises(CommandError, match="does not answer"):
        laptop.start()


def test_a_folder_that_cannot_be_written_is_named(laptop, settings, tmp_path):
    (tmp_path / "file").touch()
    settings.DATA_DIR = tmp_path / "file" / "data"

    with pytest.raises(CommandError, match=r"cannot save in the folder .*data"):
        laptop.start()


def test_an_old_sqlite_is_refused(laptop, monkeypatch):
    monkeypatch.setattr(connection, "vendor", "sqlite")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    with pytest.raises(CommandError, match=r"needs 3\.35 or later"):
        laptop.start()


def test_data_from_a_newer_release_is_refused(laptop):
    MigrationRecorder(connection).record_applied("leagues", "9999_from_the_future")

    with pytest.raises(CommandError, match="saved by a newer Pitchleague"):
        laptop.start()

    assert laptop.served == []
