# ruff: noqa: N999
"""Django names a command after its module, and imports this one by name."""

import sys
import time
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from leagues.clubs.services.clubs import check_time_zone
from leagues.clubs.services.organisers import INVITATION_DAYS, invite_organiser
from leagues.core.names import choose_slug
from leagues.files.column_choices import offered_meanings
from leagues.files.reading.choices import Choices, FirstScore, Kind, Missing, Rows, Scores, Zeros
from leagues.files.reading.read import Reading
from leagues.files.reading.tabs import FILE_BYTES, column_letter
from leagues.files.reading.values import Order
from leagues.files.services.importing import import_file
from leagues.files.services.journal import PIPED
from leagues.files.services.planning import MOST_MEETINGS, Destination, name_from_slug
from leagues.files.services.report import Effect, Report
from leagues.models import Club
from pitchleague.plumbing.commands import DatabaseCommand
from pitchleague.plumbing.links import command_link
from scoring.actors import Actor
from scoring.engine import PRESETS, Refusal

BY = Actor.system("The import command")
USUAL_COMPETITION = "results"
LINES_SHOWN = 30


class Command(DatabaseCommand):
    help = (
        "Import a roster or results from CSV, TSV, XLSX, ODS or exported JSON: all of the file or "
        "none of it. The club and the competition are created if they are new."
    )
    refusals = (Refusal,)

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("kind", choices=Kind.values, help="results are game by game, or a weekly grid")
        add("file", help="the file, or - for standard input")
        add("--club", required=True, metavar="SLUG")
        add("--competition", metavar="SLUG", help=f"for results, {USUAL_COMPETITION} by default")
        add("--dry-run", action="store_true", help="show what would be saved, and save nothing")

        add = parser.add_argument_group("for a new club").add_argument
        add(
            "--visibility",
            choices=Club.Visibility.values,
            help="public (the default) is unlisted, but open at its address; link is private",
        )
        add("--time-zone", metavar="ZONE", help="such as America/Chicago; UTC by default")

        add = parser.add_argument_group("for a new competition").add_argument
        add("--rules", choices=PRESETS, default="", metavar="PRESET", help="four-point by default")
        add("--target", type=int, metavar="N", help="the score that wins a game")
        add("--rank-players", action="store_true", help="rank each player, and not the sides")
        add(
            "--meetings",
            type=int,
            choices=range(1, MOST_MEETINGS + 1),
            metavar="N",
            help="make it a league, drawn so that every two meet N times",
        )

        add = parser.add_argument_group("for reading the file").add_argument
        many: dict[str, Any] = {"action": "append", "default": []}
        add("--sheet", default="", metavar="NAME", help="the sheet of a workbook")
        add("--column", dest="columns", metavar="C=MEANING", help="as in 'C=score 1'", **many)
        add("--headings", type=int, metavar="ROW", help="the row of headings, or 0 for none")
        add("--scores", choices=Scores.values, help="what a score such as 2-1 counts")
        add("--rows", choices=Rows.values, help="two rows to a game, or a total in each")
        add("--first-score", choices=FirstScore.values, help="whose is first in 12-11")
        add("--zeros", choices=Zeros.values, help="what a 0 among weekly totals means")
        add("--dates", choices=Order.values, help="how to read 01/02/2025")
        add("--year", type=int, help="the year of dates that have none")
        add("--date", type=date.fromisoformat, help="the night of undated results, or of week 1")
        add("--same", metavar="NAME=NAME", help="one person, as in 'Bob S.=Bob Smith'", **many)
        add("--accept", type=int, metavar="ROW", help="save this row's odd score", **many)
        add("--accept-all", action="store_true", help="save every odd score")
        add("--leave-out", type=int, metavar="ROW", help="do not import this row", **many)
        add("--missing", choices=Missing.values, help="results that the sheet had before")
        add("--prefer-file", action="store_true", help="go by it, over dates and corrections here")

    def handle(self, *args: Any, **options: Any) -> None:
        choices, data = Choices.from_options(options), _read(options["file"])
        slug = options["competition"] or (USUAL_COMPETITION if choices.kind is Kind.RESULTS else "")
        name = PIPED if options["file"] == "-" else Path(options["file"]).name
        dry_run, self.shown_at = options["dry_run"], time.monotonic()
        club = _club(options)
        into = Destination.from_options(club, slug, options)
        report = import_file(
            into, data, choices, by=BY, name=name, dry_run=dry_run, progress=self._progress
        )
        self._print_report(report, in_full=dry_run)
        if report.objections:
            raise Refusal(_refusal(report))
        if report.missing and not choices.missing:
            self._ask_about_missing(report)
        place = "/".join(filter(None, [club.slug, slug]))
        if dry_run:
            self.stdout.write(f"Dry run, nothing saved. In {place}: {report.summary}.")
            return
        self.stdout.write(f"{place}: {report.summary}.")
        club = report.saved.club if report.saved else club
        if club.pk and not club.memberships.exists():
            self._invite(club)

    def _ask_about_missing(self, report: Report) -> None:
        results = [f"  {result}" for result in _first_few(report.missing)]
        advice = "They are kept. To remove them, import it again with --missing remove."
        lines = ["An earlier version of this sheet had these results too:", *results, advice]
        self.stderr.write("\n".join(lines), str)

    def _progress(self, done: int, total: int) -> None:
        if time.monotonic() - self.shown_at > 2:
            self.shown_at = time.monotonic()
            self.stderr.write(f"Saving: {done:,} of {total:,}", str)

    def _print_report(self, report: Report, *, in_full: bool) -> None:
        if in_full:
            columns = map("=".join, report.reading.layout.meanings_by_letter.items())
            self.stdout.write(f"Columns: {', '.join(columns)}")
            for line in report.lines:
                remark = f" ({line.remark})" if line.remark else ""
                self.stdout.write(f"Row {line.row}, {line.effect}: {line.text}{remark}")
            if report.new_players:
                self.stdout.write(f"New players: {'; '.join(report.new_players)}")
        questions = [
            f"{doubt.name} is taken to be {doubt.otherwise}. If not, use "
            f'--same "{doubt.name}={doubt.others[0]}".'
            for doubt in report.doubts
            if not doubt.answer
        ]
        for note in filter(None, [*report.notes, report.schedule_changes, *_first_few(questions)]):
            self.stderr.write(note, str)

    def _invite(self, club: Club) -> None:
        # Not `get_absolute_url`, which would load every page and the API: over a second.
        path = f"/invitation/{invite_organiser(club, by=BY).key}/"
        self.stderr.write(
            f"{club} has no organiser yet. With the server running, whoever opens this link within "
            f"{INVITATION_DAYS} days becomes its owner:\n{command_link(path)}",
            str,
        )


def _club(options: dict[str, Any]) -> Club:
    """A new one is saved only with the import."""
    slug = options["club"]
    asked = {name: options[name] for name in ("visibility", "time_zone") if options[name]}
    club = Club.objects.filter(slug=slug).first()
    if club is None:
        club = Club(name=name_from_slug(slug), **asked)
        club.slug = choose_slug(club.name, slug, taken=(), fallback="club")
        check_time_zone(club.time_zone)
        return club
    for name, value in asked.items():
        if (present := getattr(club, name)) != value:
            raise Refusal(
                f"{club} already exists, and its {name.replace('_', ' ')} is {present}. "
                "Change that under Season, Settings, or leave the option out. Nothing was imported."
            )
    return club


def _read(file: str) -> bytes:
    """One byte past the limit is enough to refuse it."""
    if file == "-":
        return sys.stdin.buffer.read(FILE_BYTES + 1)
    with Path(file).open("rb") as stream:
        return stream.read(FILE_BYTES + 1)


def _refusal(report: Report) -> str:
    reading, counts = report.reading, report.counts
    unanswered = {name for name, asked in reading.contents.questions.items() if not asked.answer}
    remedies = {
        _about_columns(reading): reading.layout.fault,
        "Use --scores points or --scores games.": "scores" in unanswered,
        "Use --rows games or --rows totals.": "rows" in unanswered,
        "Use --first-score winner or --first-score side.": "first_score" in unanswered,
        "Use --zeros missed or --zeros scored.": "zeros" in unanswered,
        "Choose the sheet with --sheet.": reading.other_sheets,
        "Use --dates day-first or --dates month-first.": reading.contents.ambiguous_date,
        "For other rules, give --rules or --target. To keep an odd score, use --accept ROW or "
        "--accept-all.": counts[Effect.ODD],
        "Mend the file, or use --leave-out ROW.": counts[Effect.PROBLEM],
    }
    advice = [remedy for remedy, applies in remedies.items() if applies]
    return "\n".join([*_first_few(report.objections), *advice, "Nothing was imported."])


def _about_columns(reading: Reading) -> str:
    layout, rows = reading.layout, reading.first_rows
    columns = [
        f"  {column_letter(x)}={meaning or '?'}: {' | '.join(row.at(x)[:20] for row in rows)}"
        for x, meaning in enumerate(layout.meanings)
        if any(row.at(x) for row in rows)
    ]
    example = "A=first name" if layout.kind is Kind.ROSTER else "C=score 1"
    return "\n".join(
        [
            "The columns begin:",
            *_first_few(columns),
            f"Say what one holds with --column '{example}', or leave it out with --column C=.",
            f"The meanings are: {', '.join(offered_meanings(layout))}.",
            "Say which row has the headings with --headings ROW, or --headings 0 for none.",
        ]
    )


def _first_few(lines: list[str]) -> list[str]:
    rest = len(lines) - LINES_SHOWN
    return lines[:LINES_SHOWN] + ([f"… and {rest:,} more."] if rest > 0 else [])
