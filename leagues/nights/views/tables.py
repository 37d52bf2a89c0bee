"""The number of tables that matches queue for, and pausing the queue."""

import re

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leagues.core.access import organiser_button, organiser_page
from leagues.core.fields import number_field
from leagues.core.views import actor, ask, submit
from leagues.limits import TABLES_IN_A_HALL
from leagues.matches.services.table_queue import pause_tables, set_table_count
from leagues.models import Competition
from pitchleague.plumbing.edit_forms import EditForm

# The pages that send an organiser here, and name themselves in `?then=`.
_ASKED_BY = {"deal-pools", "draw", "manage-bracket"}


class TableCountForm(EditForm):
    count = number_field("Tables", 1, TABLES_IN_A_HALL)
    out_of_use = forms.RegexField(
        r"^(\d{1,4}\b[\s,]*)+$",
        label="Tables out of use",
        help_text="If a table breaks, give its number. A match that has not begun there is called "
        "to another. Empty this to use them all again.",
        error_messages={"invalid": "Give table numbers, such as 3, or 3, 7."},
        strip=True,
        required=False,
    )

    def clean_out_of_use(self) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", self.cleaned_data["out_of_use"])]


@organiser_page
def table_count(request: HttpRequest, competition: Competition) -> HttpResponse:
    then = request.GET.get("then", "")
    out_of_use = ", ".join(map(str, competition.tables_out_of_use))
    initial = {"count": competition.table_count, "out_of_use": out_of_use}
    form = TableCountForm(request.POST or None, initial=initial)
    if submit(form, lambda data: set_table_count(competition, **data, by=actor(request))):
        return redirect(competition.url(then if then in _ASKED_BY else "manage"))
    detail = (
        "Pool, Swiss and bracket matches all share them: each is called when a table and both its "
        "sides are free. You can change the number during play."
    )
    if competition.entry_kind == Competition.EntryKind.TEAM:
        detail += " A match between teams takes two."
    question, back = "How many tables does the hall have?", competition.url("manage")
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def pause(request: HttpRequest, competition: Competition) -> HttpResponse:
    pause_tables(competition, paused=request.POST.get("paused") == "yes", by=actor(request))
    return redirect(competition.url("manage"))
