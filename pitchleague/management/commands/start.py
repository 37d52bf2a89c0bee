"""`pitchleague start`: `serve --lan` for someone who has double-clicked an icon."""

import errno
import time
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from pitchleague import __version__, console, health, running, server
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.hall import EVERY_INTERFACE, Hall, free_address, http_url

USUAL_PORT = 8000
# Another start may be upgrading the database, or stopping.
LONGEST_WAIT_SECONDS = 120
_PORTS = range(1, 65536)


class Command(DatabaseCommand):
    help = "Run the site for the hall and open it in the browser, or open the one that is running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host",
            default=EVERY_INTERFACE,
            help="the address to listen on (default: all)",
        )
        parser.add_argument(
            "--port", type=int, help=f"(default: the last one used, at first {USUAL_PORT})"
        )

    def prepare(self) -> None:
        """The database is upgraded later, once no other server can be using it."""
        console.ignore_clicks()
        if not health.can_write_in(settings.DATA_DIR):
            raise CommandError(
                f"Pitchleague cannot save in the folder {settings.DATA_DIR}, so check that the "
                "disk is not full and that you are allowed to change that folder."
            )

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        if port is not None and port not in _PORTS:
            raise CommandError("--port must be from 1 to 65535.")
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline:
            with running.start_lock(settings.DATA_DIR) as is_first:
                site = _site(host, (port if is_first else None) or _last_port())
                # On Windows and macOS, a port that is taken on one of these is free on the other.
                if is_first and _is_free(host, site.port) and _is_free(site.host, site.port):
                    self._serve(free_address(host, site.port), site)
                    return
            if version := site.running_version():
                self._open(site, version)
                return
            if is_first:
                if not _port_file().exists():  # The help says to edit it.
                    _port_file().write_text(str(USUAL_PORT), encoding="ascii")
                raise CommandError(
                    f"Another program is using port {site.port}, so close that program or "
                    f"restart the computer, or else change that number in {_port_file()}."
                )
            time.sleep(0.5)
        raise CommandError(
            "Pitchleague is open in another window but does not answer, so close that window "
            "and start it again."
        )

    def _open(self, site: running.Site, version: str) -> None:
        if _numbers(version) < _numbers(__version__):
            raise CommandError(
                f"The older Pitchleague {version} is still running, so close its window and "
                "then start this one again."
            )
        self.stdout.write(f"Pitchleague is already running, at {_own_url(site)}/")
        self.stdout.flush()
        webbrowser.open(_own_url(site) + _first_page())

    def _serve(self, host: str, site: running.Site) -> None:
        _port_file().write_text(str(site.port), encoding="ascii")
        super().prepare()
        first_page = _own_url(site) + _first_page()
        if not settings.PUBLIC_URL:
            settings.HALL = Hall(host, site.port)
        self.stdout.write(
            f"Pitchleague {__version__} is running. Leave this window open, and close it to stop.\n"
            f"If your browser does not open, go to {first_page}\n"
            f"Your data is in {settings.DATA_DIR}"
        )
        self.stdout.flush()
        console.keep_awake()
        connections.close_all()  # A connection must not cross a fork.
        running.open_once_running(site, first_page)
        server.run(host, site.port, workers=1, give_stop=console.on_close)


def _first_page() -> str:
    return (first_organiser_path() or "/") if settings.PUBLIC_URL else opening_path()


def _site(host: str, port: int) -> running.Site:
    return running.Site(Hall(host, port).own_host, port, health.site_id())


def _own_url(site: running.Site) -> str:
    return http_url(site.host, site.port)


def _is_free(host: str, port: int) -> bool:
    try:
        free_address(host, port)
    except OSError as error:
        # Windows also refuses the ports that it has set aside for virtual machines.
        if error.errno in {errno.EADDRINUSE, errno.EACCES}:
            return False
        raise CommandError(f"Cannot listen on {host}: {error.strerror}.") from error
    return True


def _port_file() -> Path:
    return settings.DATA_DIR / "port.txt"


def _last_port() -> int:
    """Table cards carry the port, so it never changes by itself."""
    with suppress(OSError, ValueError):
        if (port := int(_port_file().read_text(encoding="utf-8-sig"))) in _PORTS:
            return port
    return USUAL_PORT


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")[:3]]
