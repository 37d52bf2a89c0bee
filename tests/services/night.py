"""A real site whose tables keep scoring and retrying, whatever is done to it."""

import asyncio
import atexit
import contextlib
import json
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from tests.services.installation import Installation
from tests.services.phones import Diary, Scorer
from tests.services.processes import Postgres, wait_until

TABLES, ROUNDS = 8, 60
SECONDS_A_HAND = 0.4
PAUSE_SECONDS = 3  # The server holds its tasks back until results have paused for two.


def _set_hall(site):
    site.run("migrate")
    return site.call("set_hall", TABLES, 0, ROUNDS)


@cache
def _hall_to_copy():
    server = Postgres(durable=False)
    atexit.register(shutil.rmtree, server.folder)
    server.start()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return server, _set_hall(Installation(folder, DATABASE_URL=server.url()))
    finally:
        server.stop()


class HallPostgres(Postgres):
    """A server that waits for the disk, and starts with the hall already set."""

    def __init__(self, within=None):
        original, self.scene = _hall_to_copy()
        super().__init__(within=within, copy_of=original)


class Night:
    """A site with its tables in play. Leaving the block checks that every promise was kept."""

    def __init__(self, folder, postgres=None, redis=None, tables=4):
        variables = {"DATABASE_URL": postgres.url()} if postgres else {}
        variables |= {"REDIS_URL": redis.url} if redis else {}
        self.site, self.redis, self.diary = Installation(folder, **variables), redis, Diary()
        self.scene = postgres.scene if postgres else _set_hall(self.site)
        self.cards = self.scene["cards"][:tables]
        self._playing, self._resting = True, False

    @contextlib.contextmanager
    def in_play(self):
        with contextlib.ExitStack() as running:
            hall = running.enter_context(ThreadPoolExecutor())
            self.server = running.enter_context(self.site.server())
            if self.redis:
                self.worker = running.enter_context(self.site.worker())
                running.enter_context(self.site.beat("tests.services.quick_beat"))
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
        goal = len(self.diary.finishes) + len(self.cards) // 2
        self._wait_until(lambda: len(self.diary.finishes) >= goal, "more games")

    def play_until_the_broker_has_failed_twice(self):
        def failed_twice():
            self.play_on()
            self._resting = True
            time.sleep(PAUSE_SECONDS)
            self._resting = False
            return self.server.output.count("Redis did not take") >= 2

        wait_until(failed_twice, "a second try")
        self.play_on()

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
            for card in self.cards:
                tables.create_task(Scorer(self.server.port, self.diary).play(card, may_go_on))

    def _abandon(self):
        self._loop.call_soon_threadsafe(self._play.cancel)

    def _check_the_promises(self):
        found = self.site.call("inspect_hall")
        self.wait_for_health("ok")
        assert found["lines"] == self.diary.acknowledged
        assert found["wins"] == Counter(winner for *_, winner in self.diary.finishes)
        assert found["equals_rebuild"]
        assert [card for card in self.cards if card in self.server.output] == []
