"""Real programs on loopback, started and stopped by the tests."""

import atexit
import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import redis

from tests.requirements import require_program

# Below those that the system gives to outgoing connections, one of which could take a port
# while its server is starting or restarting.
PORTS = range(21_000, 31_000, 2)
_claims = contextlib.ExitStack()
atexit.register(_claims.close)


def free_port():
    """Its odd neighbour is held until this process ends, which keeps other test runs off it."""
    for port in PORTS:
        with contextlib.suppress(OSError), contextlib.ExitStack() as claim:
            claim.enter_context(socket.socket()).bind(("127.0.0.1", port + 1))
            with socket.socket() as listener:
                listener.bind(("127.0.0.1", port))
            _claims.push(claim.pop_all())
            return port
    raise OSError(f"No port is free in {PORTS}")


def wait_until(condition, what, seconds=90):
    """Return the condition's first true value. The deadline only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}"
        time.sleep(0.1)
    return value


class Process:
    """A program in a process group of its own, so that a signal can reach all its children."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, **options):
        self.command = [str(part) for part in command]
        self.options = options
        self.popen = None
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (it outlives each restart)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, kind, *error):
        self.kill()
        if kind:
            print(f"{' '.join(self.command)}\n{self.output[-20_000:]}")

    @property
    def output(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    def is_ready(self):
        return True

    def start(self):
        self.popen = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **self.options,
        )
        wait_until(lambda: self.popen.poll() is not None or self.is_ready(), self.command)
        assert self.popen.poll() is None, f"{self.command} ended:\n{self.output}"
        return self

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def stop(self):
        """Ask the program to end, and return its exit status."""
        self.popen.send_signal(self.stop_signal)
        return self.popen.wait(timeout=60)

    def kill(self):
        if self.popen:
            self.signal(signal.SIGKILL)
            self.popen.wait()


class Redis(Process):
    def __init__(self, *options):
        program = require_program("Redis", "redis-server", "valkey-server")
        port = free_port()
        super().__init__([program, "--bind", "127.0.0.1", "--port", port, "--save", "", *options])
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url, socket_timeout=1)

    def is_ready(self):
        with contextlib.suppress(redis.RedisError):
            return self.client.ping()


class Postgres(Process):
    stop_signal = signal.SIGINT  # A fast shutdown, which does not wait for clients to leave.

    def __init__(self, *, durable=True, within=None, copy_of=None):
        """`copy_of` is a stopped server, whose databases this one starts with."""
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb = Path(require_program("PostgreSQL", "initdb", folders=debian)).resolve()
        self.folder = Path(tempfile.mkdtemp(prefix="pitchleague-postgres-", dir=within))
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        create = [initdb, "-D", "data", "-U", "pitch", "-A", "trust", "-E", "UTF8", "--no-sync"]
        create = ["cp", "-a", copy_of.folder / "data", "."] if copy_of else [*create, "--locale=C"]
        subprocess.run(create, check=True, capture_output=True, **options)
        self.port = free_port()
        command = [initdb.with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port]
        # Tests roll their rows back, so autovacuum would tell the planner that tables are empty.
        quick = [] if durable else ["-F", "-c", "autovacuum=off"]
        super().__init__([*command, "-k", "", *quick], **options)
        self._databases = 0

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgres://pitch@127.0.0.1:{self.port}/{database}"

    def is_ready(self):
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def create_database(self):
        """Make an empty database, and return its address."""
        self._databases += 1
        name = f"pitchleague_{self._databases}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


def python_module(*arguments):
    return [sys.executable, "-m", *arguments]
