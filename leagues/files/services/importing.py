"""Previews or saves a file: it is read, planned, written out of sight, and then published."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone
from pydantic import ValidationError

from leagues.core.names import tidy
from leagues.core.tonight import tonights_date
from leagues.core.writes import lock_club, lock_competition
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.read import Reading, read_file
from leagues.files.reading.remembering import Answers
from leagues.files.reading.tabs import check_size
from leagues.files.services import hidden, sizes
from leagues.files.services.plan import Plan
from leagues.files.services.planning import Destination, make_plan
from leagues.files.services.publishing import Publisher
from leagues.files.services.report import Report
from leagues.files.services.staging import Progress, Staged, stage_plan
from leagues.limits import NAME_LENGTH
from leagues.models import Club, Competition, Import, MatchGame, Upload
from scoring.actors import Actor
from scoring.engine import Refusal

_UPLOADS_KEPT_FOR = timedelta(days=1)
_UPLOADS_IN_A_CLUB = 10
_IMPORTS_RECALLED = 50
_TRIES = 3
_ROSTER_SHEETS = {"roster", "players", "teams", "pairs", "members"}


class _Overtaken(Exception):
    """Someone changed what the plan relies on."""


class _Stamp(NamedTuple):
    """Read before a plan is made. While it stays the same, the plan holds."""

    competition: object
    club: object


def import_file(
    destination: Destination,
    data: bytes,
    choices: Choices,
    *,
    by: Actor,
    name: str = "",
    dry_run: bool = False,
    previewed: str = "",
    previewed_with: Choices | None = None,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Save all of the file or none of it. A dry run only reads.

    `previewed` is the digest of a dry run's report. If its questions have been answered since,
    `previewed_with` has the choices that it was made with.
    """
    sizes.leave_the_server_if_large(destination.competition, len(data))
    club = destination.club
    remembered = _remembered_answers(club, destination.competition) if club.pk else ()
    reading = read_file(data, choices, tonights_date(club), remembered)
    roster = _roster_sheet(destination, data, reading) if choices.kind is Kind.RESULTS else None
    if roster:
        reading = replace(reading, sheets=[s for s in reading.sheets if s != roster.tab.name])
    name = tidy(name)[-NAME_LENGTH:]
    plan_with = partial(make_plan, destination, reading, roster=roster, name=name, by=by)
    for _ in range(_TRIES):
        stamp, plan = _stamp(destination), plan_with(choices)
        report = plan.report
        if previewed and previewed != report.digest:
            seen = plan_with(previewed_with).report.digest if previewed_with else ""
            report.differs = seen != previewed
        if dry_run or report.differs or report.objections or not report.changes:
            return report
        sizes.check_tables_can_wait(sum(part.matches_written_at_once for part in plan.parts))
        with hidden.hidden_club(club) as holder, suppress(_Overtaken):
            try:
                staged = stage_plan(plan, holder, progress)
            except IntegrityError:
                # Someone whom it names has been deleted, unless this is a bug.
                if stamp == _stamp(destination):
                    raise
                continue
            report.saved = _publish(destination, plan, staged, stamp, partial(plan_with, choices))
        if report.saved:
            return report
    raise Refusal(f"{club} kept changing while the file was being saved. Nothing was. Try again.")


def keep_upload(club: Club, name: str, content: bytes) -> Upload:
    """Keep a file between its preview and its import."""
    check_size(len(content))
    discard_old_uploads()
    newest_first = club.uploads.order_by("-created_at", "pk").values_list("pk", flat=True)
    Upload.objects.filter(pk__in=list(newest_first[_UPLOADS_IN_A_CLUB - 1 :])).delete()
    return club.uploads.create(name=tidy(name)[-NAME_LENGTH:], content=content)


def discard_old_uploads() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - _UPLOADS_KEPT_FOR)
    # Looking first spares SQLite a write lock on every sweep.
    if old.exists():
        old.delete()


def _remembered_answers(club: Club, competition: Competition | None) -> list[Answers]:
    """Those given for this competition come first, and the newest first."""
    found, here = [], competition.pk if competition else None
    imports = club.imports.exclude(answers={}).values_list("competition", "answers")
    for given_for, stored in imports[:_IMPORTS_RECALLED]:
        # A restored backup can hold anything.
        with suppress(ValidationError):
            answers = Answers.model_validate(stored)
            found.append(answers.model_copy(update={"given_here": given_for == here}))
    return sorted(found, key=lambda answers: not answers.given_here)


def _roster_sheet(destination: Destination, data: bytes, results: Reading) -> Reading | None:
    """A new league takes its roster from the workbook that has its results."""
    names = (name for name in results.sheets if name != results.tab.name)
    name = next((name for name in names if name.casefold() in _ROSTER_SHEETS), None)
    if name is None or not destination.meetings or destination.competition:
        return None
    roster = read_file(data, Choices(Kind.ROSTER, name), tonights_date(destination.club))
    if roster.objections:
        raise Refusal(f"On the sheet “{name}”: {roster.objections[0]}")
    return replace(roster, sheets=[name], hidden_sheets=[])


def _publish(
    destination: Destination, plan: Plan, staged: Staged, stamp: _Stamp, replan: Callable[[], Plan]
) -> Import:
    """Scores may be coming in. If they leave the plan as it is, what is staged is still good."""
    for tries_left in reversed(range(_TRIES)):
        if (now := _stamp(destination)) != stamp:
            stamp = _restamped(now, plan, replan)
        publisher = Publisher(plan, staged)
        with transaction.atomic():
            if destination.competition:
                lock_competition(destination.competition.pk)
            if _competition_stamp(destination) != stamp.competition:
                if tries_left:
                    continue
                stamp = _restamped(_stamp(destination), plan, replan)
            publisher.save_competition()
            if destination.club.pk:
                lock_club(destination.club)
            if _club_stamp(destination) != stamp.club:
                raise _Overtaken
            return publisher.save_club()
    raise _Overtaken


def _restamped(now: _Stamp, plan: Plan, replan: Callable[[], Plan]) -> _Stamp:
    if replan().report.digest != plan.report.digest:
        raise _Overtaken
    return now


def _stamp(destination: Destination) -> _Stamp:
    return _Stamp(_competition_stamp(destination), _club_stamp(destination))


def _competition_stamp(destination: Destination) -> object:
    """A hand in mid-match raises no version, so the games that are being played are listed too."""
    if destination.competition is None:
        return None
    pk = destination.competition.pk
    playing = MatchGame.objects.filter(competition=pk, counted=False, detached=False)
    version = Competition.objects.filter(pk=pk).values_list("version", flat=True).first()
    return version, set(playing.exclude(game__last=None).values_list("pk", flat=True))


def _club_stamp(destination: Destination) -> object:
    club = destination.club
    if not club.pk:
        return None
    slugs = club.competitions.values_list("slug", flat=True) if destination.new_name else []
    return set(club.players.values_list("pk", "name", "email", "phone")), set(slugs)
