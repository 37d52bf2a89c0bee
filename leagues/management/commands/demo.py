from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command

from leagues.management.demo.club import add_demo_club, demo_club, new_password
from pitchleague.accounts.models import DEMO_EMAIL
from pitchleague.plumbing.commands import DatabaseCommand
from scoring.engine import Refusal


class Command(DatabaseCommand):
    help = "Add a made-up club to try things on, print a sign-in for it, and run the site."
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-serve", action="store_true", help="do not run the site")
        parser.add_argument("--port", type=int, default=8000, help="(default: %(default)s)")

    def handle(self, *args: Any, no_serve: bool, port: int, **options: Any) -> None:
        club = demo_club()
        if club is None:
            self.stdout.write("Playing out a made-up league, social night and cup…")
            self.stdout.flush()
            club = add_demo_club()
        self.stdout.write(f"The demo club is at http://127.0.0.1:{port}{club.get_absolute_url()}")
        self.stdout.write(f"Its data folder is {settings.DATA_DIR}")
        self.stdout.write(f"Sign in as {DEMO_EMAIL} with the password {new_password()}")
        self.stdout.flush()
        if not no_serve:
            call_command("serve", port=port)
