"""The compose file, read by Compose itself, and its commands run without containers."""

import contextlib
import json
import os
import shutil
import ssl
import subprocess
import sys
from http.client import HTTPSConnection

import pytest
import yaml

from tests.requirements import ROOT, require_program
from tests.services.processes import Process, free_port, python_module, wait_until

DOCKER = ROOT / "docker"
PROGRAMS = {
    "pitchleague": [sys.executable, str(ROOT / "manage.py")],
    "celery": python_module("celery"),
    "python": [sys.executable],
}


def compose_config(**variables):
    has_plugin = shutil.which("docker") and not subprocess.call(
        ["docker", "compose", "version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    compose = (
        ["docker", "compose"] if has_plugin else [require_program("Compose", "docker-compose")]
    )
    command = [*compose, "--env-file", "example.env", "--file", "compose.yaml", "config"]
    environment = {**os.environ, **variables}
    return subprocess.run(command, cwd=DOCKER, env=environment, capture_output=True, text=True)


def services_of(**variables):
    done = compose_config(POSTGRES_PASSWORD="word", **variables)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def test_compose_accepts_the_file_and_only_the_proxy_is_exposed():
    services = services_of()

    assert set(services) == {"migrate", "web", "worker", "beat", "postgres", "redis", "caddy"}
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]


def test_compose_refuses_an_empty_database_password():
    assert "Set it in docker/.env" in compose_config().stderr


class Caddy(Process):
    """Runs the real Caddyfile on loopback, with a certificate that nothing else will trust."""

    def __init__(self, folder, port, upstream, service):
        local = ["admin off", "skip_install_trust", "default_bind 127.0.0.1"]
        local += ["auto_https disable_redirects", f"http_port {free_port()}"]
        text = (DOCKER / "Caddyfile").read_text().replace("web:8000", upstream)
        (folder / "Caddyfile").write_text(text.replace("{", "\n".join(["{", *local]), 1))
        require_program("Caddy", "caddy")
        environment = {"HOME": str(folder), "PATH": os.environ["PATH"], **service["environment"]}
        command = [word.replace("$$", "$") for word in service["command"]]
        super().__init__(command, cwd=folder, env=environment)
        self.folder, self.port = folder, port

    def get(self, path):
        authority = next(self.folder.rglob("root.crt"), self.folder / "not-made-yet")
        context = ssl.create_default_context(cafile=authority)
        with contextlib.closing(HTTPSConnection("localhost", self.port, context=context)) as https:
            https.request("GET", path)
            response = https.getresponse()
            response.body = response.read()
            return response

    def is_ready(self):
        with contextlib.suppress(OSError):
            return self.get("/healthz").status == 200


@pytest.mark.drill
@pytest.mark.starts_first
def test_the_compose_commands_make_a_healthy_https_site(installation, postgres, redis, tmp_path):
    https_port, web_port = free_port(), free_port()
    services = services_of(PITCHLEAGUE_URL=f"https://localhost:{https_port}/")
    natively = {
        "postgres://pitch@postgres:5432/pitchleague": postgres.create_database(),
        "redis://redis:6379/0": redis.url,
        "0.0.0.0": "127.0.0.1",
        "8000": str(web_port),
        "127.0.0.1:8000": f"127.0.0.1:{web_port}",
        "web:8000": f"127.0.0.1:{web_port}",
        "/opt/healthy.py": str(DOCKER / "healthy.py"),
    }

    def invocation(name, words=None):
        program, *arguments = words or services[name]["command"]
        variables = {key: natively.get(it, it) for key, it in services[name]["environment"].items()}
        command = [*PROGRAMS[program], *(natively.get(word, word) for word in arguments)]
        return command, {**installation.environment, **variables}

    def succeeds(name, words=None):
        command, environment = invocation(name, words)
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    def healthy(name):
        return succeeds(name, services[name]["healthcheck"]["test"][1:])

    assert succeeds("migrate")
    with contextlib.ExitStack() as running:

        def up(name):
            command, environment = invocation(name)
            return running.enter_context(Process(command, env=environment))

        web = up("web")
        wait_until(lambda: healthy("web"), "the web service")
        assert not healthy("worker")
        up("worker"), up("beat")
        wait_until(lambda: healthy("worker") and healthy("beat"), "a heartbeat")
        caddy = Caddy(tmp_path, https_port, natively["web:8000"], services["caddy"])
        running.enter_context(caddy)

        page = caddy.get("/account/sign-in/")
        assert json.loads(caddy.get("/healthz").body)["status"] == "ok"
        assert page.status == 200
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
        assert "Secure" in page.headers["Set-Cookie"]
        assert f"https://localhost:{https_port}/account/first/" in web.output

        assert web.stop() == 0
        assert caddy.get("/t/a-secret-key/").status == 502
        assert "502" in caddy.output
        assert "a-secret-key" not in caddy.output
