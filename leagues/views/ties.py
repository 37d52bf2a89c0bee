"""The organiser's page for deciding a tie by hand."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from leagues.access import organiser_page
from leagues.display.table import has_begun
from leagues.forms.ties import TieForm, tie_name
from leagues.models import Competition
from leagues.problems import Problem
from leagues.services.figures.standings import standings_for
from leagues.services.figures.ties import NO_LONGER_LEVEL, decide_tie, shared_places, undo_decision
from leagues.views.asking import actor
from leagues.views.live import number_in, stage_with_table


@require_http_methods(["GET", "HEAD", "POST"])
@organiser_page
def ties(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = stage_with_table(competition, number_in(request, "stage"))
    by = actor(request)
    decisions = {" ".join(map(str, numbers)): numbers for numbers in stage.tie_decisions}
    if "undo" in request.POST:
        undo_decision(stage, decisions.get(request.POST["undo"], []), by=by)
        return redirect(request.get_full_path())

    table, entries = standings_for(stage), competition.entries.in_bulk()
    forms = []
    for rows in shared_places(table) if has_begun(table) else ():
        level = [entries[row.entry] for row in rows]
        sent = request.POST.get("tie") == tie_name(level)
        forms.append(
            (rows[0].division, TieForm(request.POST if sent else None, level, rows[0].rank))
        )
    for _, form in forms:
        if form.is_valid():
            decide_tie(stage, form.order, by=by)
            messages.success(request, "The tie is decided, and the standings say so.")
            return redirect(request.get_full_path())
    if request.method == "POST" and not any(form.is_bound for _, form in forms):
        raise Problem(NO_LONGER_LEVEL)

    names = {entry.number: entry.name for entry in entries.values()}
    decided = [(key, [names[n] for n in order if n in names]) for key, order in decisions.items()]
    context = {"competition": competition, "stage": stage, "forms": forms, "decided": decided}
    return render(request, "leagues/ties.html", context)
