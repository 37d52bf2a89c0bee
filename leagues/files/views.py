"""Importing: sending a file, checking its preview, saving it and undoing it."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from leagues.competitions.services.schedule import can_refit
from leagues.competitions.services.stages import current_stage
from leagues.core.access import locks_for_itself, organiser_page
from leagues.core.spreadsheets import Format, write
from leagues.core.views import actor, ask, refusals_on
from leagues.files.exports.downloads import FORMATS, OF_A_CLUB, TABLE_FORMATS, Download, export
from leagues.files.forms import NEW, ChoicesForm, DestinationForm, UploadForm
from leagues.files.reading.cells import column_letter
from leagues.files.reading.choices import Choices, Kind
from leagues.files.reading.layout import Layout
from leagues.files.reading.report import Effect, Report
from leagues.files.reading.samples import SAMPLES
from leagues.files.services.reopening import was_refitted
from leagues.files.services.runs import import_file, preview_file, summary
from leagues.files.services.undoing import undo_import
from leagues.files.services.uploads import keep_upload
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


@dataclass(frozen=True)
class Column:
    number: int
    letter: str
    heading: str
    example: str
    meaning: str


@accepts_uploads
@organiser_page
def files(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    competition = scope if isinstance(scope, Competition) else None
    club = scope if isinstance(scope, Club) else scope.club
    if request.method == "POST":
        form = UploadForm(club, request.POST, request.FILES)
        if form.is_valid():
            with refusals_on(form):
                upload = keep_upload(club, *form.content)
                preview = reverse("import-preview", args=[club.slug, upload.pk])
                return redirect(f"{preview}?{form.query}")
    else:
        into = competition or club.competitions.filter(archived=False).first()
        form = UploadForm(club, initial={"kind": Kind.ROSTER, "into": into.slug if into else NEW})
    imports = scope.imports.exclude(made={}).select_related("competition")
    context = {
        "layout": f"leagues/{'competition' if competition else 'club'}_desk.html",
        "club": club,
        "competition": competition,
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
    choices = form.choices(Kind(where.cleaned_data["kind"]))
    back = _files_page(destination.competition or club)
    try:
        if (digest := request.POST.get("previewed")) and form.is_valid():
            outcome = import_file(
                destination, data, choices, name=kept.name, by=by, previewed=digest
            )
            report = outcome.report
            if saved := outcome.saved:
                kept.delete()
                messages.success(request, f"Imported {saved.name}: {saved.summary}.")
                if saved.competition and can_refit(current_stage(saved.competition)):
                    return redirect("refit-schedule", *saved.competition.address)
                return redirect(_files_page(saved.competition or club))
            messages.warning(request, "Nothing is saved yet: the preview has changed. Check it.")
        else:
            report = preview_file(destination, data, choices, by=by)
    except Refusal as refusal:
        messages.error(request, f"{kept.name}: {refusal}")
        return redirect(back)
    context = {
        "layout": f"leagues/{'competition' if destination.competition else 'club'}_base.html",
        "club": club,
        "competition": destination.competition,
        "into": destination.competition or destination.new_name or club,
        "upload": kept,
        "form": form,
        "back": back,
    }
    return render(request, "leagues/files/preview.html", context | _shown(report, choices))


@organiser_page
def undo(request: HttpRequest, club: Club, batch: int) -> HttpResponse:
    found = get_object_or_404(club.imports, pk=batch)
    if request.method == "POST":
        undo_import(found, by=actor(request))
        messages.success(request, f"Undid the import of {found.name}.")
        return redirect(
            _files_page(club.competitions.filter(pk__in=[found.competition_id]).first() or club)
        )
    detail = (
        f"It brought {found.summary}. That goes, with any corrections made to it since. "
        "Players and teams who have other results stay."
    )
    if was_refitted(found):
        detail += (
            " The schedule was fitted to these results, and its dates stay. Their matches are to "
            "be played again, and the rounds to come may be drawn afresh: check the schedule."
        )
    return ask(
        request,
        found.competition or club,
        f"Undo the import of {found.name}?",
        detail=detail,
        verb="Undo the import",
        back=_files_page(found.competition or club),
        danger=True,
    )


def _files_page(scope: Club | Competition) -> str:
    if isinstance(scope, Club):
        return reverse("club-files", args=[scope.slug])
    return reverse("competition-files", args=scope.address)


def _exports(scope: Club | Competition) -> list[tuple[str, dict[str, str]]]:
    """Each export's title, and its address in each format."""
    if isinstance(scope, Club):
        route, address, names = "club-export", [scope.slug], list(OF_A_CLUB)
    else:
        route, address = "export", list(scope.address)
        knockout = any(stage.handler.is_bracket for stage in scope.stages.all())
        names = [name for name in _EXPORTS if name != "ratings" and (knockout or name != "bracket")]
    return [
        (_EXPORTS[name], {end: reverse(route, args=[*address, name, end]) for end in FORMATS[name]})
        for name in names
    ]


def _shown(report: Report, choices: Choices) -> dict[str, Any]:
    reading, stoppers = report.reading, report.stoppers
    rows = {row.number: row for row in reading.layout.rows}
    fine = [line for line in report.lines if line.effect not in {Effect.ODD, Effect.PROBLEM}]
    # Rows that are already there matter least, so they are the first to be left off.
    lines = sorted(sorted(fine, key=lambda line: line.effect is Effect.ALREADY)[:ROWS_SHOWN])
    return {
        "report": report,
        "reading": reading,
        "choices": choices,
        "summary": summary(report),
        "columns": _columns(reading.layout),
        "meanings": _meanings(reading.layout),
        "stoppers": [
            (line, line.text or " · ".join(filter(None, rows[line.row].texts)))
            if line.row in rows
            else (line, line.text)
            for line in stoppers[:ROWS_SHOWN]
        ],
        "more_stoppers": max(len(stoppers) - ROWS_SHOWN, 0),
        "lines": lines,
        "more_lines": len(fine) - len(lines),
        "accepted": sorted(choices.accepted),
        "left_out": sorted(choices.left_out),
    }


def _columns(layout: Layout) -> list[Column]:
    columns = []
    for x, meaning in enumerate(layout.meanings):
        heading = layout.header.at(x) if layout.header else ""
        example = next(filter(None, (row.at(x) for row in layout.rows[:50])), "")
        if heading or example or meaning:
            columns.append(Column(x, column_letter(x), heading, example, meaning))
    return columns


def _meanings(layout: Layout) -> list[str]:
    """The options, without "player 27" for a file of five columns."""
    most = max(len(layout.meanings), 4)
    numbers = {meaning: meaning.rpartition(" ")[2] for meaning in layout.options}
    return sorted(
        (m for m, n in numbers.items() if not n.isdigit() or int(n) <= most or m in layout.columns),
        key=lambda meaning: (meaning.rstrip("0123456789"), len(meaning), meaning),
    )


@organiser_page
def download(
    request: HttpRequest, scope: Club | Competition, what: str, file_format: str
) -> HttpResponse:
    if file_format not in FORMATS.get(what, ()):
        raise Http404
    if isinstance(scope, Club) and what not in OF_A_CLUB:
        raise Http404
    return export(scope, what, file_format, contact=True).as_response()


def sample(request: HttpRequest, name: str, file_format: str) -> HttpResponse:
    if name not in SAMPLES or file_format not in TABLE_FORMATS:
        raise Http404
    chosen = Format(file_format)
    content = write(SAMPLES[name], chosen)
    return Download(f"sample-{name}.{chosen}", chosen.content_type, content).as_response()
