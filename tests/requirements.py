"""Finds the programs that some tests need. A missing one is a skip by name, but fails under CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI must run every test", pytrace=False)
    pytest.skip(reason)


def missing(name):
    unavailable(f"{name} is not installed")


def require_program(name, *commands, folders=()):
    """The path of the first of `commands` in `folders` or on PATH."""
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    found = (shutil.which(command, path=path) for command in commands)
    return next(filter(None, found), None) or missing(name)


def require_node(*packages):
    """The path of Node.js, given that `npm install` has fetched `packages`."""
    for package in packages:
        require_package(package)
    return require_program("Node.js", "node")


def require_package(package):
    folder = ROOT / "node_modules" / package
    return folder if folder.is_dir() else missing(f"The npm package {package}")


def require_chromium():
    return require_program(
        "Chromium",
        # The whole browser draws a window for each device, at ten times the cost of the shell's.
        os.environ.get("CHROMIUM", "chromium-headless-shell"),
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    )
