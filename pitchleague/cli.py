"""The entry point of the `pitchleague` command."""

import gc
import io
import os
import sys
import textwrap

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from platformdirs import user_data_path

from pitchleague import __version__


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "pitchleague.settings"
    _print_any_name()
    # Starting up and reading a file make many objects that all stay, so run the collector less.
    gc.set_threshold(100_000)
    # REST framework imports these if it can, and with them psycopg: 10 MB that SQLite never needs.
    sys.modules.setdefault("django.contrib.postgres.fields", None)  # type: ignore[arg-type]
    if sys.argv[1:2] == ["demo"] and not os.environ.get("PITCHLEAGUE_DATA_DIR"):
        # Keep demo data out of the folder that `serve` uses.
        folder = user_data_path("pitchleague-demo", appauthor=False)
        os.environ["PITCHLEAGUE_DATA_DIR"] = str(folder)
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(_overview())
        case ["--version" | "version"]:
            print(__version__)
        case _:
            execute_from_command_line(sys.argv)


def _print_any_name() -> None:
    """Windows gives a pipe or a file its old code page, which has no Ł."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _overview() -> str:
    """Our own commands, without the forty that Django and its add-ons bring."""
    django.setup()
    lines = ["usage: pitchleague COMMAND [--help]", ""]
    for name, app in sorted(get_commands().items()):
        if isinstance(app, str) and app.startswith(("pitchleague", "scoring", "leagues")):
            summary = load_command_class(app, name).help.partition(". ")[0].removesuffix(".")
            lines += textwrap.wrap(
                summary, 80, initial_indent=f"  {name:<16}", subsequent_indent=" " * 18
            )
    return "\n".join([*lines, "", "`pitchleague help` lists Django's commands too."])
