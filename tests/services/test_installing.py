"""The ways that a newcomer installs Pitchleague."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.help_links import follow_help_links
from tests.requirements import ROOT, require_program
from tests.services.installation import Server

pytestmark = [pytest.mark.drill, pytest.mark.starts_first]


@pytest.fixture(autouse=True)
def _newcomers_shell(monkeypatch):
    # The make that runs the drills passes its own arguments down in these.
    for name in ("MAKEFLAGS", "VENV", "PYTHON", "ARGS", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_COMPILE", "0")  # Most of what is installed is never imported.


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def assert_serves_the_demo(server):
    page = server.get("/c/demo/winter-league/").body.decode()
    assert "<table" in page
    static_files = re.findall(
        r'"(/static/[^"]+)"', page + server.get("/api/v1/docs/").body.decode()
    )
    assert {path.rpartition(".")[2] for path in static_files} >= {"css", "js"}
    assert [path for path in static_files if server.get(path).status != 200] == []


def assert_serves_the_whole_help(server):
    def get(path):
        response = server.get(path)
        return response.status, response.body

    opened, faults = follow_help_links(get)
    assert faults == []
    assert "/help/scoring/" in opened
    assert server.get("/help/images/phones.png").body.startswith(b"\x89PNG")


def test_make_run_in_a_fresh_clone_and_then_pip_from_the_git_url_serve_the_demo(
    installation, tmp_path
):
    """Both need the same dependencies, so the second keeps those that the first installed."""
    make, clone, venv = require_program("make", "make"), tmp_path / "clone", tmp_path / "venv"
    run(require_program("Git", "git"), "clone", ROOT, clone)
    run(make, "-C", clone, f"PYTHON={sys.executable}", f"VENV={venv}", venv / ".product")
    del installation.environment["PYTHONPATH"]

    # The server's port arrives as the shell's arguments.
    command = ["sh", "-c", f'exec {make} run VENV={venv} ARGS="$*"', "sh"]
    with Server(command, env=installation.environment, cwd=clone) as demo:
        assert_serves_the_demo(demo)

    run(venv / "bin/pip", "uninstall", "--yes", "pitchleague")
    shutil.rmtree(clone)
    shutil.rmtree(installation.data_dir)
    run(venv / "bin/pip", "install", f"git+{ROOT.as_uri()}")

    command = [venv / "bin/pitchleague", "demo"]
    with Server(command, env=installation.environment, cwd=tmp_path) as demo:
        assert_serves_the_demo(demo)
        assert_serves_the_whole_help(demo)
