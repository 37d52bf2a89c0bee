import os
from argparse import ArgumentParser
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.management import CommandError

from leagues.archive.writing import write_archive
from leagues.models import Club
from pitchleague.plumbing.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the whole site, or one club, to an archive. It is safe while games are scored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as pitchleague.zip")
        parser.add_argument("--club", metavar="SLUG", help="only this club, with no accounts")

    def handle(self, *args: Any, file: Path, club: str | None, **options: Any) -> None:
        found = Club.objects.filter(slug=club).first() if club else None
        if club and not found:
            raise CommandError(f"There is no club with the address “{club}”.")
        if not file.parent.is_dir() or file.is_dir():
            raise CommandError(f"{file} must be a file, in a folder that exists.")
        # Only its owner can read it, and a failure leaves an earlier backup as it was.
        with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
            try:
                rows = write_archive(draft, found, self.show_progress).tables
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                Path(draft.name).replace(file)
            finally:
                draft.close()
                Path(draft.name).unlink(missing_ok=True)
        what = found or "the whole site"
        self.stdout.write(f"Backed up {what}, with {rows['games'].rows:,} games, to {file}")

    def show_progress(self, table: str, rows: int) -> None:
        if self.stderr.isatty():
            self.stderr.write(f"{rows:>10,} {table.replace('_', ' ')}", str)
