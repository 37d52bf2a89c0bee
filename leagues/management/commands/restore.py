from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from leagues.backups.archive.zip_file import write_archive
from leagues.backups.services.restoring import AlreadyHere, Restored, restore_site
from leagues.clubs.services.organisers import invite_organiser
from leagues.management.commands import backup
from leagues.models import Membership
from pitchleague.plumbing.copies import KEPT, copies_folder
from pitchleague.plumbing.files import discard, new_file
from pitchleague.plumbing.links import command_link
from scoring.actors import Actor

BY = Actor.system("The restore command")


class Command(backup.Command):
    help = "Check an archive that `backup` wrote, then load it whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add("--replace", action="store_true", help="overwrite clubs that this site already has")

    def handle(self, *args: Any, **options: Any) -> None:
        copy = copies_folder() / f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"

        def copy_the_site(changes: list[str]) -> bool:
            copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with new_file(copy, replace=False) as file:
                write_archive(file, None)
            return True

        try:
            with options["file"].open("rb") as file:
                replace = copy_the_site if options["replace"] else False
                restored = restore_site(file, replace=replace, by=BY, progress=self.show_progress)
        except AlreadyHere as problem:
            refusal = f"{problem} To overwrite, add --replace."
            effects = ["This is what it would do.", *problem.changes] if problem.changes else []
            raise CommandError(" ".join([refusal, *effects])) from None
        except Exception:
            discard(copy)
            raise
        if copy.exists():
            self.stdout.write(f"A backup of the site as it was is {copy}")
            others = sorted(set(copy.parent.glob("before-restore-*.zip")) - {copy})
            discard(*others[: 1 - KEPT])
        self._report(restored)

    def _report(self, restored: Restored) -> None:
        for club in restored.clubs:
            self.stdout.write(f"Restored {club} at {command_link(club.get_absolute_url())}")
            if not club.memberships.filter(role=Membership.Role.OWNER).exists():
                link = command_link(invite_organiser(club, by=BY).get_absolute_url())
                self.stdout.write(f"Whoever opens this link becomes its owner: {link}")
        if not restored.clubs:
            self.stdout.write("Restored the archive, which holds no clubs.")
        for sentence in restored.changes:
            self.stdout.write(sentence)
        for email in restored.left_out:
            self.stdout.write(
                f"{email} is a different account on this site, so it needs an invitation to get "
                "the roles that it has in the archive."
            )
