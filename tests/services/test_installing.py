"""The ways that a newcomer installs Pitchleague, each into an empty environment."""

import re
import subprocess
import sys

import pytest

from tests.requirements import ROOT, require_program
from tests.services.installation import Server
from tests.services.processes import python_module

pytestmark = [pytest.mark.drill, pytest.mark.starts_first]


@pytest.fixture(autouse=True)
def _newcomers_shell(monkeypatch):
    # The make that runs the drills passes its own arguments down in these.
    for name in ("MAKEFLAGS", "VENV", "PYTHON", "ARGS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_COMPILE", "0")  # Most of SciPy is never imported.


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


def test_a_wheel_built_from_the_git_url_serves_the_demo(installation, tmp_path):
    require_program("Git", "git")
    run(*python_module("pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}"))
    [wheel], scripts = tmp_path.glob("pitchleague-*.whl"), tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", scripts.parent)
    pip = python_module("pip", "--python", scripts / "python")
    run(*pip, "install", "-c", ROOT / "constraints.txt", wheel)
    del installation.environment["PYTHONPATH"]

    demo = Server([scripts / "pitchleague", "demo"], env=installation.environment, cwd=tmp_path)
    with demo:
        assert_serves_the_demo(demo)


def test_make_run_serves_the_demo_from_a_fresh_clone(installation, tmp_path):
    make, clone = require_program("make", "make"), tmp_path / "clone"
    run(require_program("Git", "git"), "clone", ROOT, clone)
    run(make, "-C", clone, f"PYTHON={sys.executable}", ".venv/.product")
    del installation.environment["PYTHONPATH"]

    # The server's port arrives as the shell's arguments.
    command = ["sh", "-c", f'exec {make} run ARGS="$*"', "sh"]
    with Server(command, env=installation.environment, cwd=clone) as demo:
        assert_serves_the_demo(demo)
