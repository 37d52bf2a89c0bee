"""Previewing and saving a file: one piece of work, which only saving commits."""

from dataclasses import dataclass

from django.db import transaction

from leagues.competitions.services.stages import current_stage
from leagues.core.log import log
from leagues.core.names import tidy
from leagues.core.tonight import tonights_date
from leagues.core.writes import lock_club, mark_changed, mark_results_changed
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.read import Reading, read_file
from leagues.files.reading.report import Effect, Line, Report
from leagues.files.services.destination import (
    Destination,
    check_agrees,
    first_settings,
    is_blank,
    start_competition,
)
from leagues.files.services.job import Job, Progress, casting_for
from leagues.files.services.journal import Journal
from leagues.files.services.results import import_results
from leagues.files.services.rosters import import_roster
from leagues.limits import NAME_LENGTH
from leagues.models import Competition, Import
from pitchleague.plumbing.gone import unless_gone
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted

_ROWS_NAMED = 8


@dataclass(frozen=True)
class Outcome:
    """`saved` is None after a preview, an objection, or a file that had nothing new."""

    report: Report
    saved: Import | None = None
    # The report is not the one that was previewed, so nothing was saved.
    differs: bool = False


def _quietly(step: str, done: int, total: int) -> None:
    """For a caller with nowhere to show progress."""


def preview_file(destination: Destination, data: bytes, choices: Choices, *, by: Actor) -> Report:
    reading = read_file(data, choices, tonights_date(destination.club))
    with transaction.atomic():
        job, _ = _run(destination, reading, choices, by, _quietly, saving=False)
        transaction.set_rollback(True)
    return job.report


def import_file(
    destination: Destination,
    data: bytes,
    choices: Choices,
    *,
    name: str,
    by: Actor,
    previewed: str = "",
    progress: Progress = _quietly,
) -> Outcome:
    """Save all of the file or none of it. `previewed` is the digest of the report shown."""
    reading = read_file(data, choices, tonights_date(destination.club))
    with transaction.atomic():
        job, competition = _run(destination, reading, choices, by, progress, saving=True)
        report = job.report
        differs = bool(previewed) and previewed != report.digest
        if differs or report.objections or not report.changes:
            transaction.set_rollback(True)
            return Outcome(report, differs=differs)
        saved = job.club.imports.create(
            competition=competition,
            name=tidy(name)[-NAME_LENGTH:],
            summary=summary(report),
            by=by.label,
            fingerprints=job.journal.fingerprints,
            made=job.journal.made,
            changed=job.journal.changed,
        )
        log(competition or job.club, by, f"Imported {saved.name}.", after=saved.summary)
    return Outcome(report, saved)


def summary(report: Report) -> str:
    """As in "12 results added, 3 scheduled games filled in, 4 new players"."""
    counts = report.counts
    noun = "row" if report.reading.contents.roster else "result"
    parts = (
        (counts[Effect.ADDED], noun, "added"),
        (counts[Effect.FILLS], "scheduled game", "filled in"),
        (counts[Effect.CHANGED], noun, "changed"),
        (counts[Effect.ALREADY], noun, "already there"),
        (len(report.new_players), "new player", ""),
    )
    return ", ".join(f"{counted(n, what)} {how}".strip() for n, what, how in parts if n)


def _run(
    destination: Destination,
    reading: Reading,
    choices: Choices,
    by: Actor,
    progress: Progress,
    *,
    saving: bool,
) -> tuple[Job, Competition | None]:
    club = destination.club
    competition = _lock(destination, by)
    job = Job(
        club,
        choices,
        _opening_report(reading),
        Journal(club, competition),
        casting_for(club, competition, choices.same),
        by,
        tonights_date(club),
        saving,
        progress,
    )
    blank = competition is not None and _prepare(job, competition, destination)
    if choices.kind is Kind.ROSTER:
        import_roster(job, competition)
    elif competition is None:
        raise Refusal("Results belong to a competition. Choose one, or name a new one.")
    elif reading.contents.results:
        import_results(job, competition, blank=blank)
    job.report.lines.sort(key=lambda line: line.row)
    return job, competition


@unless_gone()
def _lock(destination: Destination, by: Actor) -> Competition | None:
    competition = None
    if destination.competition:
        mark_changed(destination.competition.pk)
        competition = destination.club.competitions.get(pk=destination.competition.pk)
    lock_club(destination.club)
    if competition is None and destination.new_name:
        competition = start_competition(destination, by)
        mark_changed(competition.pk)
    mark_results_changed(destination.club.pk)
    return competition


def _prepare(job: Job, competition: Competition, destination: Destination) -> bool:
    """Apply the options for a new competition. True if it is blank, and so takes them."""
    if destination.competition is None:
        job.journal.add(Competition, [competition.pk])
    stage, blank = current_stage(competition), is_blank(competition)
    if blank:
        job.journal.set(stage, **first_settings(stage, destination, job.report.reading))
    else:
        check_agrees(stage, destination)
    job.decides_kind = blank and not job.casting.entrants
    if job.decides_kind:
        job.casting.ranks_players = destination.rank_players
    elif destination.rank_players and not job.casting.ranks_players:
        raise Refusal(f"{competition} already ranks pairs or teams, so it cannot rank players.")
    return blank


def _opening_report(reading: Reading) -> Report:
    contents = reading.contents
    lines = [Line(fault.row, Effect.PROBLEM, "", fault.message) for fault in contents.faults]
    report = Report(reading, lines, notes=list(reading.tab.notes))
    if contents.assumed_year:
        report.note(f"Dates without a year are taken to begin in {contents.assumed_year}.")
    for reason, rows in contents.passed_over.items():
        more = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
        listed = ", ".join(map(str, rows[:_ROWS_NAMED]))
        report.note(f"Passed over ({reason}): row{'s' * (len(rows) > 1)} {listed}{more}.")
    return report
