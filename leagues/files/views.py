"""The pages for importing a file, checking its preview, undoing it, and downloading exports."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.competitions.services.stages import current_stage
from leagues.core.access import locks_for_itself, organiser_page
from leagues.core.spreadsheets import Format, write
from leagues.core.views import actor, ask, confirmed, desk_context, done, submit
from leagues.files.column_choices import column_choices
from leagues.files.exports import downloads
from leagues.files.exports.downloads import FORMATS, OF_A_CLUB, SAMPLES, TABLE_FORMATS
from leagues.files.forms import ChoicesForm, DestinationForm, UploadForm, name_and_content
from leagues.files.reading.choices import Choices
from leagues.files.services.importing import import_file, keep_upload
from leagues.files.services.report import Effect, Report, ReportLine
from leagues.files.services.undoing import undo_import
from leagues.models import Club, Competition
from pitchleague.plumbing.limits import accepts_uploads
from scoring.engine import Refusal

ROWS_SHOWN = 200
IMPORTS_SHOWN = 20
_EXPORTS = {
    "season": "Everything, in one workbook",
    "standings": "Standings",
    "results": "Results",
    "schedule": "Schedule",
    "roster": "Roster, with contact details",
    "hands": "Every hand",
    "bracket": "Bracket",
    "ratings": "Ratings",
}


@accepts_uploads
@organiser_page
def files(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    club = scope if isinstance(scope, Club) else scope.club
    form = UploadForm(club, request.POST or None, request.FILES or None, initial=request.GET.dict())
    if kept := submit(form, lambda data: keep_upload(club, *name_and_content(data))):
        return redirect(f"{club.url('import-preview', kept.result.pk)}?{form.query}")
    imports = scope.imports.exclude(made={}).select_related("competition")
    context = {
        **desk_context(scope),
        "club": club,
        "form": form,
        "samples": {name: sheet.title for name, sheet in SAMPLES.items()},
        "exports": _exports(scope),
        "imports": imports.defer("fingerprints", "made", "changed")[:IMPORTS_SHOWN],
    }
    return render(request, "leagues/files/files.html", context)


@organiser_page
@locks_for_itself
def preview(request: HttpRequest, club: Club, upload: UUID) -> HttpResponse:
    where, kept = DestinationForm(club, request.GET), club.uploads.filter(pk=upload).first()
    if kept is None or not where.is_valid():
        messages.info(request, "That file has been imported, or is no longer here.")
        return redirect("club-files", club.slug)
    destination, data, by = where.destination, bytes(kept.content), actor(request)
    form = ChoicesForm(request.POST or None)
    choices = form.choices(where.cleaned_data["kind"])
    back = _files_page(destination.competition or club)
    digest = request.POST.get("previewed", "") if form.is_valid() else ""
    try:
        report = import_file(
            destination,
            data,
            choices,
            by=by,
            name=kept.name,
            dry_run=not digest,
            previewed=digest,
            previewed_with=form.as_previewed(choices) if digest else None,
        )
    except Refusal as refusal:
        messages.error(request, f"{kept.name}: {refusal}")
        return redirect(back)
    if saved := report.saved:
        kept.delete()
        address = _files_page(saved.competition or club)
        if saved.competition and report.schedule_changes:
            address = saved.competition.url("manage-schedule")
        message = f"Imported {saved.name}: {saved.summary}. {report.schedule_changes}"
        return done(request, address, message.strip())
    if report.differs:
        messages.warning(request, "Nothing is saved yet: the preview has changed. Check it.")
    context = {
        "layout": f"leagues/{'competition' if destination.competition else 'club'}_base.html",
        "club": club,
        "competition": destination.competition,
        "into": destination.competition or destination.new_name or club,
        "upload": kept,
        "form": form,
        "back": back,
        **_preview_context(report, choices),
    }
    return render(request, "leagues/files/preview.html", context)


@organiser_page
@locks_for_itself
def undo(request: HttpRequest, club: Club, batch: int) -> HttpResponse:
    found = get_object_or_404(club.imports, pk=batch)
    scope, question = found.competition or club, f"Undo the import of {found.name}?"
    if confirmed(request, question):
        message = f"Undid the import of {found.name}. {undo_import(found, by=actor(request))}"
        remaining = club.competitions.filter(pk__in=[found.competition_id]).first()
        return done(request, _files_page(remaining or club), message.strip())
    detail = (
        f"It brought {found.summary}. That is taken back. Scores typed since stay, and so do "
        "players and teams who have other results."
    )
    if found.competition and current_stage(found.competition).handler.has_schedule:
        detail += " The schedule's dates stay, but its rounds to come may be drawn again: check it."
    back = _files_page(scope)
    return ask(request, scope, question, detail, verb="Undo the import", back=back, danger=True)


@organiser_page
def download(
    request: HttpRequest, scope: Club | Competition, what: str, file_format: str
) -> HttpResponse:
    offered = OF_A_CLUB if isinstance(scope, Club) else FORMATS
    if what not in offered or file_format not in FORMATS[what]:
        raise Http404
    return downloads.export(scope, what, file_format, contact=True).as_response()


def sample(request: HttpRequest, name: str, file_format: str) -> HttpResponse:
    if name not in SAMPLES or file_format not in TABLE_FORMATS:
        raise Http404
    content = write(SAMPLES[name], Format(file_format))
    return downloads.Download(f"sample-{name}.{file_format}", content).as_response()


def _files_page(scope: Club | Competition) -> str:
    return scope.url("club-files" if isinstance(scope, Club) else "competition-files")


def _exports(scope: Club | Competition) -> list[tuple[str, dict[str, str]]]:
    """Each export's title, and its address in each format."""
    if isinstance(scope, Club):
        route, names = "club-export", list(OF_A_CLUB)
    else:
        route = "export"
        knockout = any(stage.handler.is_bracket for stage in scope.stages.all())
        names = [name for name in _EXPORTS if name != "ratings" and (knockout or name != "bracket")]
    return [
        (_EXPORTS[name], {end: scope.url(route, name, end) for end in FORMATS[name]})
        for name in names
    ]


def _preview_context(report: Report, choices: Choices) -> dict[str, Any]:
    reading, blocking = report.reading, report.blocking
    rows = {row.number: row for row in reading.layout.rows}

    def text_of(line: ReportLine) -> str:
        """A row that could not be read is shown as its cells."""
        cells = rows[line.row].texts if line.row in rows else ()
        return line.text or " · ".join(filter(None, cells))

    fine = [line for line in report.lines if not line.effect.blocks_saving]
    # Rows that are already there matter least, so they are the first to be left off.
    lines = sorted(sorted(fine, key=lambda line: line.effect is Effect.ALREADY)[:ROWS_SHOWN])
    return {
        "report": report,
        "reading": reading,
        "choices": choices,
        "columns": column_choices(reading),
        "blocking": [(line, text_of(line)) for line in blocking[:ROWS_SHOWN]],
        "more_blocking": max(len(blocking) - ROWS_SHOWN, 0),
        "lines": lines,
        "more_lines": len(fine) - len(lines),
        "missing": report.missing[:ROWS_SHOWN],
        "more_missing": max(len(report.missing) - ROWS_SHOWN, 0),
        # An answer about a name or a missing result can be all that the file needs.
        "can_import": bool(
            report.doubts or (not report.objections and (report.changes or report.missing))
        )
        and not reading.objections,
        "accepted": sorted(choices.accepted),
        "left_out": sorted(choices.left_out),
    }
