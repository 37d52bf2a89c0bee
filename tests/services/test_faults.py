"""Breaks a real part while tables keep scoring and retrying. Nothing may be lost or doubled."""

import asyncio
import contextlib
import errno
import json
import signal
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from leagues.services.figures.ratings import BURST_SECONDS
from tests.requirements import unavailable
from tests.services.installation import Installation
from tests.services.phones import Diary, Scorer
from tests.services.processes import Postgres, Redis, wait_until

pytestmark = pytest.mark.drill

TABLES, ROUNDS = 8, 60
SECONDS_A_HAND = 0.4


class Night:
    """A site with its tables in play. Leaving the block checks that every promise was kept."""

    def __init__(self, folder, postgres=None, redis=None):
        variables = {"DATABASE_URL": postgres.create_database()} if postgres else {}
        variables |= {"REDIS_URL": redis.url} if redis else {}
        self.site, self.redis, self.diary = Installation(folder, **variables), redis, Diary()
        self._playing, self._resting = True, False

    @contextlib.contextmanager
    def in_play(self):
        self.site.run("migrate")
        self.scene = self.site.call("set_hall", TABLES, 0, ROUNDS)
        with contextlib.ExitStack() as running:
            hall = running.enter_context(ThreadPoolExecutor())
            self.server = running.enter_context(self.site.server())
            if self.redis:
                self.worker = running.enter_context(self.site.worker())
                running.enter_context(self.site.beat())
                self.wait_for_health("ok")
            running.callback(self._abandon)
            self._loop = asyncio.new_event_loop()
            self._play = self._loop.create_task(self._play_every_table())
            self._tables = hall.submit(self._loop.run_until_complete, self._play)
            self.play_on()
            yield self
            self.play_on()
            self._playing = False
            self._tables.result(timeout=90)
            self._check_the_promises()

    def play_on(self):
        """Wait for a few more games to finish."""
        goal = len(self.diary.finishes) + TABLES // 2
        self._wait_until(lambda: len(self.diary.finishes) >= goal, "more games")

    def rest(self):
        """Stop the tables for long enough that the server sends off the work it has held back."""
        self._resting = True
        time.sleep(BURST_SECONDS + 1)
        self._resting = False

    def wait_for_failed_saves(self, status):
        self._wait_until(lambda: self.diary.failures["save", status] >= TABLES, "saves to fail")

    def wait_for_health(self, status):
        def reported():
            return json.loads(self.server.get("/healthz").body)["status"] == status

        wait_until(reported, f"/healthz to say {status}")

    def shows_standings(self):
        return b"North 1 &amp; South 1" in self.server.get(self.scene["standings"]).body

    def _wait_until(self, condition, what):
        def met():
            if self._tables.done():
                self._tables.result()
            return condition()

        wait_until(met, what)

    async def _play_every_table(self):
        async def may_go_on():
            await asyncio.sleep(SECONDS_A_HAND)
            while self._resting:
                await asyncio.sleep(SECONDS_A_HAND)
            return self._playing

        async with asyncio.TaskGroup() as tables:
            for card in self.scene["cards"]:
                tables.create_task(Scorer(self.server.port, self.diary).play(card, may_go_on))

    def _abandon(self):
        self._loop.call_soon_threadsafe(self._play.cancel)

    def _check_the_promises(self):
        found = self.site.call("inspect_hall")
        self.wait_for_health("ok")
        assert found["lines"] == self.diary.acknowledged
        assert found["wins"] == Counter(winner for *_, winner in self.diary.finishes)
        assert found["equals_rebuild"]
        assert [card for card in self.scene["cards"] if card in self.server.output] == []


@pytest.fixture
def own_postgres():
    """One that waits for the disk, and that no other test minds losing."""
    with Postgres() as server:
        yield server


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            unavailable("Mounting a small disk needs root on Linux")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextlib.contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"), ballast.open("wb", 0) as file:  # noqa: PT012
        while True:
            file.write(bytes(1 << 20))
    yield
    ballast.unlink()


@pytest.mark.parametrize("hosted", [False, True], ids=["laptop", "hosted"])
def test_the_web_server_is_killed(hosted, tmp_path, request):
    parts = [request.getfixturevalue(name) for name in ("own_postgres", "redis") if hosted]
    with Night(tmp_path, *parts).in_play() as night:
        night.server.kill()
        night.wait_for_failed_saves(0)
        night.server.start()
        night.play_on()

        # Only the process that an operator sees. Its children must give the port back.
        night.server.popen.kill()
        wait_until(lambda: not night.server.is_ready(), "the orphans to end")
        night.server.start()


def test_the_worker_is_killed_in_the_middle_of_a_task(tmp_path, own_postgres, redis):
    with Night(tmp_path, own_postgres, redis).in_play() as night:
        with psycopg.connect(night.site.environment["DATABASE_URL"]) as database:
            database.execute("LOCK TABLE leagues_standingssnapshot IN EXCLUSIVE MODE")
            blocked = (
                "SELECT 1 FROM pg_locks"
                " WHERE NOT granted AND relation = 'leagues_standingssnapshot'::regclass"
            )
            wait_until(lambda: database.execute(blocked).fetchone(), "a task to reach its write")
            night.worker.kill()
        night.play_on()
        assert night.shows_standings()
        assert not night.site.call("is_caught_up")
        night.worker.start()

    assert not night.diary.failures


@pytest.mark.parametrize(
    ("lose", "restore"),
    [
        (Redis.kill, Redis.start),
        (lambda redis: redis.signal(signal.SIGSTOP), lambda redis: redis.signal(signal.SIGCONT)),
    ],
    ids=["stopped", "frozen"],
)
def test_redis_is_lost(lose, restore, tmp_path, own_postgres, redis):
    with Night(tmp_path, own_postgres, redis).in_play() as night:
        lose(redis)
        night.wait_for_health("degraded")

        def has_tried_the_broker_twice():
            night.play_on()
            night.rest()
            return night.server.output.count("Redis did not take") >= 2

        wait_until(has_tried_the_broker_twice, "a second try")
        night.play_on()
        assert night.shows_standings()
        restore(redis)

    # A save that waited for Redis would have outlasted its phone's patience.
    assert not night.diary.failures


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["cleanly", "by a crash"])
def test_postgres_restarts(how, tmp_path, own_postgres, redis):
    with Night(tmp_path, own_postgres, redis).in_play() as night:
        own_postgres.popen.send_signal(how)
        own_postgres.popen.wait()
        night.wait_for_failed_saves(503)
        night.wait_for_health("down")
        own_postgres.start()


def test_the_laptops_disk_fills(small_disk):
    with Night(small_disk / "data").in_play() as night, filled(small_disk):
        night.wait_for_failed_saves(503)
        assert night.shows_standings()


def test_postgres_runs_out_of_disk(small_disk, tmp_path, redis):
    with (
        Postgres(within=small_disk) as postgres,
        Night(tmp_path, postgres, redis).in_play() as night,
        filled(small_disk),
    ):
        night.wait_for_failed_saves(503)
        assert night.shows_standings()
