from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from leagues.backups.archive.zip_file import write_archive
from leagues.models import Club
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.files import new_file
from scoring.engine import Refusal
from scoring.engine.wording import counted


class Command(DatabaseCommand):
    help = "Write the whole site, or one club, to an archive. It is safe while games are scored."
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as pitchleague.zip")
        parser.add_argument("--club", metavar="SLUG", help="only this club, with no accounts")
        parser.add_argument("--replace", action="store_true", help="overwrite FILE if it exists")

    def handle(self, *args: Any, **options: Any) -> None:
        file, club = options["file"], options["club"]
        found = Club.objects.filter(slug=club).first() if club else None
        if club and not found:
            raise CommandError(f"There is no club with the address “{club}”.")
        with new_file(file, replace=options["replace"]) as draft:
            tables = write_archive(draft, found, self.show_progress).tables
            clubs, games = tables["clubs"].rows, tables["games"].rows
            # A scheduled job that looks in the wrong place must not wipe last night's backup.
            if not (clubs or games) and file.is_file():
                raise CommandError(
                    f"This site has no clubs and no games, so {file} was not replaced. "
                    "Check PITCHLEAGUE_DATA_DIR and DATABASE_URL."
                )
        what = found or f"the whole site ({counted(clubs, 'club')})"
        self.stdout.write(f"Backed up {what}, with {counted(games, 'game')}, to {file}")

    def show_progress(self, table: str, rows: int) -> None:
        if self.stderr.isatty():
            self.stderr.write(f"{rows:>10,} {table.replace('_', ' ')}", str)
