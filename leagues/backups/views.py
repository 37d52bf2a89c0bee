"""Downloading a backup, deleting a club or a competition, and restoring either."""

from hashlib import sha256
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.formats import time_format
from django.utils.text import slugify

from leagues.backups.archive.zip_file import Archive, write_archive
from leagues.backups.downloads import note_download
from leagues.backups.services import deleting
from leagues.backups.services.deleting import KEPT_DAYS, Kind, copies_for, discard_copy, keep_upload
from leagues.backups.services.restoring import AlreadyHere, Restored, restore_copy, restore_upload
from leagues.backups.services.undeleting import describe_undeleting, undelete_competition
from leagues.clubs.forms import TypeTheNameForm
from leagues.core.access import locks_for_itself, organiser_page, owner_page
from leagues.core.tonight import day_name, tonights_date
from leagues.core.views import actor, ask, done, signed_in_user, submit
from leagues.core.writes import results_version
from leagues.models import Club, Competition, SafetyCopy
from pitchleague.plumbing.limits import accepts_backups
from scoring.engine import Refusal

# What each way of restoring a safety copy does.
_EFFECTS = {
    "replace": "Its results, schedules, players and money go back to how they were on {when}.",
    "competition": "It returns to {club} as it was on {when}, with its results and payments. "
    "The club's other competitions stay as they are.",
    "club": "The club returns as it was on {when}, with its links and table cards. "
    "You are its only organiser until you invite others.",
}


class RestoreForm(forms.Form):
    file = forms.FileField(label="The backup", widget=forms.FileInput({"accept": ".zip"}))


def backup_of(club: Club) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 The response closes it.
    version = results_version(club.pk)
    write_archive(file, club)
    Archive(file, uploaded=True)  # Refuses a file that the Restore page would.
    note_download(club, version)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{club.slug}-{tonights_date(club)}.zip")


@organiser_page
def download(request: HttpRequest, club: Club) -> HttpResponseBase:
    try:
        return backup_of(club)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(club.url("club-settings"))


@accepts_backups
@login_required
def restore(request: HttpRequest) -> HttpResponse:
    form = RestoreForm(request.POST or None, request.FILES or None)
    user = signed_in_user(request)

    def load(data: dict[str, Any]) -> HttpResponse:
        try:
            return _restored(request, restore_upload(data["file"], owner=user, replace=False))
        except AlreadyHere as refusal:
            data["file"].seek(0)
            return redirect(keep_upload(refusal.clubs[0], data["file"].read()))

    if loaded := submit(form, load, field="file"):
        return loaded.result
    copies = copies_for(user).exclude(kind=Kind.UPLOADED)
    context = {"form": form, "copies": copies, "days": KEPT_DAYS}
    return render(request, "leagues/backups/restore.html", context)


@login_required
def safety_copy(request: HttpRequest, copy: int) -> HttpResponse:
    """Say what restoring the copy would change, and do it if that is still what was shown."""
    found = _copy(request, copy)
    try:
        if found.club and found.kind == Kind.DELETED_COMPETITION:
            return _undelete(request, found, found.club)
        if not found.club and request.method != "POST":
            return _ask(request, found, "club", [])
        seen, user = request.POST.get("seen"), signed_in_user(request)
        approve = (lambda changes: seen == _digest("replace", changes)) if seen else False
        restored = restore_copy(found, owner=user, replace=approve)
    except AlreadyHere as refusal:
        if request.method == "POST":
            messages.error(request, "Nothing was restored: the club has changed. Read this again.")
            return redirect(found)
        return _ask(request, found, "replace", refusal.changes)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        # An upload is not listed there, so after a refused press stay where it can be tried again.
        return redirect(found if request.method == "POST" else "restore-club")
    return _restored(request, restored)


@login_required
def download_copy(request: HttpRequest, copy: int) -> FileResponse:
    found = _copy(request, copy)
    filename = f"{slugify(str(found.club or found.name)) or 'club'}-{found.created_at:%Y-%m-%d}.zip"
    return FileResponse(BytesIO(found.content), as_attachment=True, filename=filename)


@login_required
def delete_copy(request: HttpRequest, copy: int) -> HttpResponse:
    found = _copy(request, copy)
    if request.method == "POST":
        discard_copy(found)
        return done(request, reverse("restore-club"), "The safety copy has been deleted.")
    question, back = f"Delete the safety copy of {found.name}?", found.get_absolute_url()
    detail = "After that, only a backup that you have downloaded can bring it back."
    return ask(request, None, question, detail, verb="Delete the copy", back=back, danger=True)


@owner_page
def delete_club(request: HttpRequest, club: Club) -> HttpResponse:
    form = TypeTheNameForm(request.POST or None, expected=club.name)
    if submit(form, lambda _: deleting.delete_club(club)):
        message = f"{club} has been deleted. Its safety copy is listed below."
        return done(request, reverse("restore-club"), message)
    detail = (
        "Every player, season and score sheet goes with it. You can bring it back "
        f"from a safety copy for {KEPT_DAYS} days."
    )
    question, verb, back = f"Delete {club}?", "Delete the club", club.url("club-settings")
    return ask(request, club, question, detail, form=form, verb=verb, back=back, danger=True)


@organiser_page
@locks_for_itself
def delete_competition(request: HttpRequest, competition: Competition) -> HttpResponse:
    form = TypeTheNameForm(request.POST or None, expected=competition.name)
    if submit(form, lambda _: deleting.delete_competition(competition, by=actor(request))):
        return done(request, competition.club.url("club"), f"{competition} has been deleted.")
    detail = (
        "Its schedule, results, score sheets and payments go with it. The players stay in "
        f"the club. For {KEPT_DAYS} days, the owner can bring it back from Club details."
    )
    question, verb, back = f"Delete {competition}?", "Delete it", competition.url("manage-settings")
    return ask(request, competition, question, detail, form=form, verb=verb, back=back, danger=True)


def _undelete(request: HttpRequest, copy: SafetyCopy, club: Club) -> HttpResponse:
    if request.method != "POST":
        return _ask(request, copy, "competition", describe_undeleting(copy, club))
    competition = undelete_competition(copy, club, by=actor(request))
    return done(request, competition.get_absolute_url(), f"{competition} is back.")


def _ask(request: HttpRequest, copy: SafetyCopy, action: str, changes: list[str]) -> HttpResponse:
    archive = Archive(BytesIO(copy.content))
    time_zone = copy.club.time_zone if copy.club else next(archive.read("clubs"))["time_zone"]
    taken = archive.manifest.created_at.astimezone(ZoneInfo(time_zone))
    when = f"{day_name(taken)} at {time_format(taken, 'g:i A')}"
    context = {
        "copy": copy,
        "replaces": action == "replace",
        "question": f"Replace {copy.club}?" if action == "replace" else f"Bring back {copy.name}?",
        "detail": _EFFECTS[action].format(club=copy.club, when=when),
        "changes": changes,
        "seen": _digest(action, changes),
        "days": KEPT_DAYS,
    }
    return render(request, "leagues/backups/safety_copy.html", context)


def _restored(request: HttpRequest, restored: Restored) -> HttpResponse:
    [club] = restored.clubs
    return done(request, club.url("club"), " ".join([f"{club} is restored.", *restored.changes]))


def _digest(action: str, changes: list[str]) -> str:
    """With the action, so that agreeing to bring a club back never agrees to replace it."""
    return sha256("\n".join([action, *changes]).encode()).hexdigest()


def _copy(request: HttpRequest, pk: int) -> SafetyCopy:
    return get_object_or_404(copies_for(signed_in_user(request)), pk=pk)
