"""`pitchleague start`, double-clicked twice, closed, and cut off."""

import signal
import socket
from contextlib import suppress

import pytest

from tests.services.installation import Installation
from tests.services.processes import Process, wait_until

pytestmark = pytest.mark.drill


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5):
        return True


def test_two_at_once_start_one_and_nothing_outlives_a_kill_or_a_closed_window(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" >> "{opened}"\n')
    browser.chmod(0o755)
    opened.touch()
    laptop = Installation(tmp_path / "data", BROWSER=str(browser))
    server = laptop.server("--host", "127.0.0.1", command="start")

    with (
        Process(server.command, env=laptop.environment) as one,
        Process(server.command, env=laptop.environment) as other,
    ):
        wait_until(lambda: len(opened.read_text().split()) == 2, "both to open the browser")
        [url] = set(opened.read_text().split())
        onward = server.get(url.removeprefix(server.url)).getheader("Location")
        assert "Make the first account" in server.get(onward).body.decode()
        second, first = (one, other) if "already running" in one.output else (other, one)
        assert second.popen.wait(timeout=60) == 0

        first.popen.kill()  # Its other processes get no signal.
        wait_until(lambda: not is_listening(server.port), "its other processes to end")

    server.command = server.command[:-2]  # It remembers the port.
    with server:
        server.signal(signal.SIGHUP)
        assert server.popen.wait(timeout=60) == 0
        wait_until(lambda: not is_listening(server.port), "its other processes to end")
    assert list((laptop.data_dir / "copies").glob("stopped-*"))
