"""A real server keeps room for the tables, whatever becomes of its other processes."""

import asyncio
import json
import os
import re
import selectors
import signal
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from pitchleague.lanes import MOST_WAITING, Lane
from tests.benchmarks.gauge import family
from tests.requirements import unavailable
from tests.services.installation import Installation
from tests.services.phones import Diary, Scorer
from tests.services.processes import wait_until

pytestmark = [pytest.mark.drill, pytest.mark.xdist_group("lanes")]


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def hall(data_dir):
    """The server, its scene, and its processes for pages and for documents."""
    if sys.platform != "linux":
        unavailable("Finding a server's processes needs Linux")
    site = Installation(data_dir)
    site.run("migrate")
    scene = site.call("set_hall", 2, 0, 4)
    with site.server() as server:
        *_, pages, documents = family(server.popen.pid)
        yield server, scene, pages, documents


def fill(lane, path, server, stack):
    """Send one request more than may wait, and return the answer to that one."""
    waiting = stack.enter_context(selectors.DefaultSelector())
    for _ in range(MOST_WAITING[lane] + 1):
        visitor = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        visitor.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        waiting.register(visitor, selectors.EVENT_READ)
    answers = [key.fileobj.recv(4096).decode() for key, _ in waiting.select(timeout=90)]
    assert len(answers) == 1, [answer[:12] for answer in answers]
    return answers[0]


def freeze(pid, data_dir, stack):
    """With the database's write lock held here, so that the process does not stop with it."""
    [database] = data_dir.glob("*.sqlite3")
    with closing(sqlite3.connect(database, timeout=60)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        os.kill(pid, signal.SIGSTOP)
        stack.callback(os.kill, pid, signal.SIGCONT)
        # Until the thread that takes the signal gets a core, the others go on answering.
        wait_until(lambda: has_stopped(pid), "every thread to stop")


def has_stopped(pid):
    with suppress(OSError):  # A thread has just ended.
        return all(") T " in each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/stat"))


def play_a_game(server, card):
    diary = Diary()

    async def may_go_on():
        return not diary.finishes

    game = asyncio.wait_for(Scorer(server.port, diary).play(card, may_go_on), 90)
    # After a browser test, Playwright's event loop is running on the main thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, game).result()
    return diary


def where_next(server, pad):
    return json.loads(server.get(f"{pad}state/").body)["where_next"]


def test_a_game_is_scored_while_all_other_capacity_is_held(hall, data_dir):
    server, scene, pages, documents = hall
    with ExitStack() as stack:
        freeze(documents, data_dir, stack)
        assert fill(Lane.DOCUMENTS, "/chart/", server, stack).startswith("HTTP/1.1 503")
        assert server.get(scene["standings"]).status == 200

        freeze(pages, data_dir, stack)
        refusal = fill(Lane.PAGES, "/manifest.webmanifest", server, stack)
        assert refusal.startswith("HTTP/1.1 503")
        assert "retry-after: 3" in refusal

        diary = play_a_game(server, scene["cards"][0])
        pad = f"/g/{next(iter(diary.acknowledged))}/pad/"
        shell = server.get(pad).body.decode()
        files = re.findall(r'"(/static/[^"]+)"', shell)
        assert {server.get(file).status for file in files} == {200}
        assert where_next(server, pad) == []

    assert len(diary.finishes) == 1
    wait_until(lambda: b"Won 1," in server.get(scene["standings"]).body, "the standings")
    wait_until(lambda: where_next(server, pad), "the pad to say where its players go next")
    # The tables' process only asks for the ratings. Another works them out.
    ladder = "/api/v1/clubs/elks/ratings/"
    wait_until(lambda: json.loads(server.get(ladder).body).get("results"), "the ratings")
    tables = family(server.popen.pid)[-3]
    assert "numpy" not in Path(f"/proc/{tables}/maps").read_text()


def test_a_killed_side_process_is_started_afresh_as_on_windows(hall):
    server, scene, pages, _ = hall

    before = set(family(server.popen.pid))
    os.kill(pages, signal.SIGKILL)

    # With no visitor, since it also sends the mail and minds the clocks.
    wait_until(lambda: set(family(server.popen.pid)) - before, "a start", seconds=60)
    wait_until(lambda: server.get(scene["standings"]).status == 200, "a new process")
    wait_until(lambda: json.loads(server.get("/healthz").body)["status"] == "ok", "its heartbeat")
