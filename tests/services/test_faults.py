"""Breaks a real part while tables keep scoring and retrying. Nothing may be lost or doubled."""

import contextlib
import errno
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.requirements import unavailable
from tests.services.night import HallPostgres, Night
from tests.services.processes import Redis, wait_until

# These mostly wait. On one worker they leave the cores to the others, and never slow each other.
pytestmark = [pytest.mark.drill, pytest.mark.xdist_group("faults")]


@pytest.fixture
def own_postgres():
    """One that no other test minds losing."""
    with HallPostgres() as server:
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


def kill_the_web_server(night):
    night.server.kill()
    night.wait_for_failed_saves(0)
    night.server.start()


def test_the_laptops_web_server_is_killed(tmp_path):
    with Night(tmp_path).in_play() as night:
        kill_the_web_server(night)
        night.play_on()

        # Only the process that an operator sees. Its children must give the port back.
        night.server.popen.kill()
        wait_until(lambda: not night.server.is_ready(), "the orphans to end")
        night.server.start()


def test_the_worker_is_killed_in_mid_task_and_then_the_web_server(tmp_path, own_postgres, redis):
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

        kill_the_web_server(night)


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
        night.play_until_the_broker_has_failed_twice()
        assert night.shows_standings()
        restore(redis)

    # A save that waited for Redis would have outlasted its phone's patience.
    assert not night.diary.failures


def test_postgres_restarts_cleanly_and_then_by_a_crash(tmp_path, own_postgres, redis):
    def restart(how):
        night.diary.failures.clear()
        own_postgres.popen.send_signal(how)
        own_postgres.popen.wait()
        night.wait_for_failed_saves(503)
        night.wait_for_health("down")
        own_postgres.start()

    with Night(tmp_path, own_postgres, redis).in_play() as night:
        restart(signal.SIGINT)
        night.play_on()
        restart(signal.SIGQUIT)


def test_the_laptops_disk_fills(small_disk):
    with Night(small_disk / "data").in_play() as night, filled(small_disk):
        night.wait_for_failed_saves(503)
        assert night.shows_standings()


def test_postgres_runs_out_of_disk(small_disk, tmp_path, redis):
    with (
        HallPostgres(within=small_disk) as postgres,
        Night(tmp_path, postgres, redis).in_play() as night,
        filled(small_disk),
    ):
        night.wait_for_failed_saves(503)
        assert night.shows_standings()
