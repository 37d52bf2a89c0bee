from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from leagues.management.commands import backup
from leagues.services.club.backups import AlreadyHere, restore_site
from leagues.services.club.organisers import invite_organiser
from scoring.actors import Actor


class Command(backup.Command):
    help = (
        "Load an archive that `backup` wrote. It is checked first, and loaded whole or not at all."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace", action="store_true", help="overwrite clubs that this site already has"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        by = Actor.system("The restore command")
        try:
            with options["file"].open("rb") as file:
                clubs = restore_site(
                    file, replace=options["replace"], by=by, progress=self.show_progress
                )
        except AlreadyHere as problem:
            raise CommandError(f"{problem} To overwrite, add --replace.") from None
        site = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        for club in clubs:
            self.stdout.write(f"Restored {club} at {site}{club.get_absolute_url()}")
            if not club.memberships.exists():
                link = invite_organiser(club, by=by).get_absolute_url()
                self.stdout.write(f"Whoever opens this link becomes its owner: {site}{link}")
        if not clubs:
            self.stdout.write("Restored the archive, which holds no clubs.")
