import io
from argparse import ArgumentParser
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from pitchleague import server
from pitchleague.accounts.at_laptop import opening_path
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.hall import EVERY_INTERFACE, Hall, free_address, hall_url, http_url


class Command(DatabaseCommand):
    help = "Run the site. On an empty database, print a link that makes the first account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")
        parser.add_argument(
            "--lan", action="store_true", help="open the site to this network, and show a QR code"
        )
        parser.add_argument(
            "--workers", type=int, default=1, help="web processes; more than 1 needs PostgreSQL"
        )

    def handle(
        self, *args: Any, host: str | None, port: int, lan: bool, workers: int, **options: Any
    ) -> None:
        if not 1 <= port <= 65535:
            raise CommandError("--port must be from 1 to 65535.")
        if workers < 1 or (workers > 1 and connection.vendor == "sqlite"):
            raise CommandError("--workers must be 1, or more when DATABASE_URL is a PostgreSQL.")
        host = host or (EVERY_INTERFACE if lan else "127.0.0.1")
        try:
            address = free_address(host, port)
        except OSError as error:
            raise CommandError(
                f"Cannot listen on {host}, port {port}: {error.strerror}. "
                "Stop what is using it, or choose another with --host or --port."
            ) from error

        hall = Hall(address, port)
        if not settings.PUBLIC_URL and (lan or host not in settings.ALLOWED_HOSTS):
            settings.HALL = hall
        self._announce(http_url(hall.own_host, port), to_the_hall=lan)
        server.run(address, port, workers=workers)

    def _announce(self, own_url: str, *, to_the_hall: bool) -> None:
        url = hall_url() if settings.HALL else settings.PUBLIC_URL or own_url
        if not url:
            url = own_url
            self.stderr.write("This computer is on no network. Join the hall's wifi for phones.")
        elif to_the_hall:
            self._show_qr_code(f"{url}/")
        self.stdout.write(f"Pitchleague is at {url}/ (Ctrl-C stops it)")
        if settings.HALL:
            self.stdout.write(f"On this computer, open {own_url}{opening_path()}")
        if path := first_organiser_path():
            self.stdout.write(f"Make the first account at {url}{path}")
        self.stdout.flush()

    def _show_qr_code(self, url: str) -> None:
        code, drawing = segno.make_qr(url), io.StringIO()
        code.terminal(drawing, compact=True)
        try:
            self.stdout.write(drawing.getvalue())
        except UnicodeEncodeError:
            code.terminal()  # A console with no block characters gets the larger, coloured form.
