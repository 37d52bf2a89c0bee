"""Pitchleague as an operator runs it: real commands, with a data folder and settings of its own."""

import contextlib
import json
import os
import subprocess
import sys
from http.client import HTTPConnection, HTTPException

from tests.requirements import ROOT
from tests.services.processes import Process, free_port, python_module

NOT_INHERITED = ("PITCHLEAGUE_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_", "SECRET_KEY")


class Installation:
    def __init__(self, data_dir, **variables):
        self.data_dir = data_dir
        self.program = [sys.executable, ROOT / "manage.py"]
        self.environment = {
            **{
                key: value for key, value in os.environ.items() if not key.startswith(NOT_INHERITED)
            },
            "PITCHLEAGUE_DATA_DIR": str(data_dir),
            "PYTHONPATH": str(ROOT),
            **variables,
        }

    def run(self, *arguments, check=True, **options):
        """Run a `pitchleague` command to its end."""
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            **options,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def call(self, function, *arguments):
        """Call a function of tests/services/scene.py in a process with these settings."""
        call = f"scene.{function}(*{arguments})"
        code = f"import json; from tests.services import scene; print(json.dumps({call}))"
        return json.loads(self.run("shell", "--verbosity=0", "--command", code).stdout)

    def server(self, *arguments, command="serve"):
        return Server([*self.program, command, *arguments], env=self.environment)

    def worker(self, *arguments):
        return self._celery("worker", "--concurrency=1", *arguments)

    def beat(self, settings="pitchleague.settings"):
        return self._celery("beat", DJANGO_SETTINGS_MODULE=settings)

    def _celery(self, *arguments, **variables):
        command = python_module("celery", "--app", "pitchleague", *arguments)
        return Process(command, env=self.environment | variables)


class Server(Process):
    def __init__(self, command, **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([*command, "--port", self.port], **options)

    def request(self, method, path, body=None, headers=None):
        """Return the response, with its content in `body`."""
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
            return response

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def is_ready(self):
        with contextlib.suppress(OSError, HTTPException):
            return self.get("/healthz")
