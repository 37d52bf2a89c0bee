"""Downloading a club's backup, and restoring one."""

from tempfile import TemporaryFile

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from leagues.access import organiser_page
from leagues.archive.writing import write_archive
from leagues.models import Club
from leagues.problems import Problem
from leagues.services.club.backups import AlreadyHere, restore_upload
from pitchleague.accounts.models import User
from pitchleague.plumbing.limits import accepts_uploads


class RestoreForm(forms.Form):
    file = forms.FileField(label="The backup", widget=forms.FileInput({"accept": ".zip"}))
    replace = forms.BooleanField(
        label="If I already have this club here, replace it and lose everything since the backup",
        required=False,
    )


def backup_of(club: Club) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 The response closes it.
    write_archive(file, club)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{club.slug}-{club.today()}.zip")


@organiser_page
def download(request: HttpRequest, club: Club) -> FileResponse:
    return backup_of(club)


@accepts_uploads
@login_required
def restore(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = RestoreForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            club = restore_upload(owner=request.user, **form.cleaned_data)
        except AlreadyHere as problem:
            form.add_error(
                "replace", f"{problem} To replace it, tick this and choose the file again."
            )
        except Problem as problem:
            form.add_error("file", problem)
        else:
            messages.success(request, f"{club} is restored.")
            return redirect(club)
    return render(request, "leagues/setup/restore.html", {"form": form})
