"""What docs/api.md promises will keep working. Lines are added to the list and never removed."""

import re
from argparse import SUPPRESS
from collections import defaultdict

import pytest
from django.core.management import get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator

from pitchleague.environment import Environment
from scoring import engine
from tests.requirements import ROOT


def manual(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def is_ours(option):
    return option.help != SUPPRESS and option.dest not in {"help", "traceback"}


@pytest.fixture(scope="module")
def operations():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return [
        (method.upper(), re.sub(r"{\w+}", "<>", path)) for path in paths for method in paths[path]
    ]


@pytest.fixture(scope="module")
def commands():
    """Each of our commands, with the options that its help shows."""
    ours = ("pitchleague", "scoring", "leagues")
    parsers = {
        name: load_command_class(app, name).create_parser("pitchleague", name)
        for name, app in get_commands().items()
        if app.startswith(ours) and name != "migrate"  # Its options are Django's, and private.
    }
    return {
        name: [flag for a in parser._actions if is_ours(a) for flag in a.option_strings]
        for name, parser in parsers.items()
    }


@pytest.fixture
def variables(tmp_path):
    """Those that the settings ask for."""

    class Noting(dict):
        def get(self, name, default=None):
            return self.setdefault(name, default)

    asked = Noting(PITCHLEAGUE_DATA_DIR=str(tmp_path))
    Environment(asked)
    return set(asked)


def test_the_list_is_the_public_surface(operations, commands, variables):
    found = {
        *(f"{method} {path}" for method, path in operations),
        *(f"pitchleague {name}" for name in commands),
        *(f"pitchleague {name} {flag}" for name, flags in commands.items() for flag in flags),
        *(f"${name}" for name in variables),
        *(f"scoring.engine.{name}" for name in engine.__all__),
        *(f"preset {key}" for key in engine.PRESETS),
    }
    listed = set((ROOT / "tests" / "public_surface.txt").read_text(encoding="utf-8").splitlines())

    assert {"gone": listed - found, "unlisted": found - listed} == {
        "gone": set(),
        "unlisted": set(),
    }


def test_the_manual_has_every_operation(operations):
    methods = defaultdict(set)
    for routes, verbs in re.findall(r"^\| (.*`) \| ([A-Z, ]+) \|", manual("api.md"), re.MULTILINE):
        for route in re.findall(r"`(.+?)`", routes):
            methods["/" + re.sub(r"<\w+>", "<>", route)].update(verbs.split(", "))

    assert [
        (method, path)
        for method, path in operations
        if not any(path.endswith(route) and method in verbs for route, verbs in methods.items())
    ] == []


def test_the_manual_has_exactly_our_commands_and_variables(commands, variables):
    promised = re.search(r"\| The commands (.*?):", manual("api.md"))[1]

    assert set(re.findall(r"`(\w+)`", promised)) == set(commands)
    assert set(re.findall(r"^\| `([A-Z_]+)`", manual("settings.md"), re.MULTILINE)) == variables
