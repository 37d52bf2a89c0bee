import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from leagues.files.exports.downloads import FORMATS, OF_A_CLUB, export
from leagues.knockouts.exports.downloads import PAPERS
from leagues.models import Club, Competition
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.files import new_file, protect_standard_output
from scoring.engine import Refusal

ALL_FORMATS = sorted({name for names in FORMATS.values() for name in names})
BINARY = ("xlsx", "pdf")
# These hold contact details.
PRIVATE = ("roster", "season")


class Command(DatabaseCommand):
    help = (
        "Export a table, a bracket, or a whole season as one workbook. "
        "A roster includes email addresses and phone numbers."
    )
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("what", choices=FORMATS)
        add("--club", required=True, metavar="SLUG")
        add("--competition", metavar="SLUG", help="not needed if the club has only one")
        add("--format", choices=ALL_FORMATS, help="by default, that of the output file's name")
        add("-o", "--output", type=Path, metavar="FILE", help="standard output by default")
        add("--replace", action="store_true", help="overwrite FILE if it exists")
        add("--paper", choices=PAPERS, default=PAPERS[0], help="for a bracket as PDF")
        add("--blank", action="store_true", help="a bracket with no names, to fill in by pen")

    def handle(self, *args: Any, **options: Any) -> None:
        what, output = options["what"], options["output"]
        ending = output.suffix[1:].lower() if output else ""
        file_format = options["format"] or ending or FORMATS[what][0]
        scope = _scope(options["club"], options["competition"], what)
        paper, blank = options["paper"], options["blank"]
        content = export(scope, what, file_format, contact=True, paper=paper, blank=blank).content
        if output:
            with new_file(output, replace=options["replace"], private=what in PRIVATE) as file:
                file.write(content)
        elif file_format in BINARY and sys.stdout.isatty():
            raise Refusal(f"A terminal cannot show {file_format.upper()}. Name a file with -o.")
        else:
            if what in PRIVATE:
                protect_standard_output()
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()


def _scope(club_slug: str, slug: str | None, what: str) -> Club | Competition:
    club = Club.objects.filter(slug=club_slug).first()
    if club is None:
        raise Refusal(f"There is no club “{club_slug}”.")
    if not slug and what in OF_A_CLUB:
        return club
    competitions = {competition.slug: competition for competition in club.competitions.all()}
    if not slug and len(competitions) == 1:
        (slug,) = competitions
    if slug in competitions:
        return competitions[slug]
    wanted = f"There is no competition “{slug}”." if slug else "Say which, with --competition."
    raise Refusal(f"{wanted} {club} has {', '.join(competitions) or 'no competitions'}.")
