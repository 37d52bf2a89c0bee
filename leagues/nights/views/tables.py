"""The number of tables that matches queue for, and pausing the queue."""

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


@organiser_page
def table_count(request: HttpRequest, competition: Competition) -> HttpResponse:
    then = request.GET.get("then", "")
    form = TableCountForm(request.POST or None, initial={"count": competition.table_count})
    if submit(form, lambda data: set_table_count(competition, **data, by=actor(request))):
        return redirect(competition.url(then if then in _ASKED_BY else "manage"))
    detail = (
        "Pool, Swiss and bracket matches all share them: each is called when a table and both its "
        "sides are free. You can change the number during play. If a table breaks, give one "
        "fewer, and move its card to the table with the highest number once that is free."
    )
    if competition.entry_kind == Competition.EntryKind.TEAM:
        detail += " A match between teams takes two."
    question, back = "How many tables does the hall have?", competition.url("manage")
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def pause(request: HttpRequest, competition: Competition) -> HttpResponse:
    pause_tables(competition, paused=request.POST.get("paused") == "yes", by=actor(request))
    return redirect(competition.url("manage"))
