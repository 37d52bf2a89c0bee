"""The organiser's "Who plays": entering, withdrawing, replacing and adjusting."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from leagues.competitions.forms.entries import (
    AddEntriesForm,
    AdjustmentForm,
    DivisionsForm,
    NightTotalForm,
    RosterForm,
    WithdrawForm,
)
from leagues.competitions.services import adjustments, entries, withdrawals
from leagues.competitions.services.stages import current_stage
from leagues.core.access import organiser_page
from leagues.core.confirm import actor, ask, check_question, refusals_on
from leagues.core.tonight import day_name
from leagues.models import Competition, Entry


@organiser_page
def listing(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = current_stage(competition)
    places = stage.places.select_related("entry", "replaced_by").order_by("pool", "entry__number")
    places = places.prefetch_related("entry__roster__player")
    divided = any(place.pool for place in places)
    form = AddEntriesForm(request.POST or None, competition=competition, divided=divided)
    if form.is_valid():
        with refusals_on(form):
            added = entries.add_entries(competition, form.rosters(), by=actor(request))
            messages.success(request, f"Added {added[0] if len(added) == 1 else len(added)}.")
            return redirect("manage-entries", *competition.address)
    context = {"competition": competition, "stage": stage, "places": places, "form": form}
    return render(request, "leagues/competitions/entries.html", context)


@organiser_page
def divisions(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = current_stage(competition)
    form = DivisionsForm(request.POST or None, places=list(stage.places.select_related("entry")))
    back = reverse("manage-entries", args=competition.address)
    if form.is_valid():
        with refusals_on(form):
            entries.set_divisions(stage, form.divisions(), by=actor(request))
            return redirect(back)
    detail = (
        "Give each a division, such as East or West. Each division has its own table and, in a "
        "round robin, plays among itself: rounds that have not begun are drawn again."
    )
    return ask(request, competition, "Divisions", detail=detail, form=form, verb="Save", back=back)


@organiser_page
def edit(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    form = RosterForm(request.POST or None, competition=competition, entry=found)
    if form.is_valid():
        with refusals_on(form):
            entries.update_entry(found, form.roster(), by=actor(request))
            return _done(request, found, "Saved.")
    context = {
        "competition": competition,
        "entry": found,
        "place": current_stage(competition).places.filter(entry=found).first(),
        "form": form,
        "totals": found.night_totals.select_related("night"),
    }
    return render(request, "leagues/competitions/entry.html", context)


@organiser_page
def withdraw(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, form = _find(competition, entry), WithdrawForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            withdrawals.withdraw(found, by=actor(request), **form.cleaned_data)
            return _done(request, found, f"{found} withdrew.")
    detail = "They play no more matches. You can bring them back, or give their place to others."
    return _ask(request, found, f"Withdraw {found}?", "Withdraw", form, detail)


@require_POST
@organiser_page
def rejoin(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    withdrawals.rejoin(found, by=actor(request))
    return _done(request, found, f"{found} came back.")


@organiser_page
def replace(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    form = RosterForm(request.POST or None, competition=competition)
    if form.is_valid():
        with refusals_on(form):
            newcomer = withdrawals.replace_entry(found, form.roster(), by=actor(request))
            return _done(request, newcomer, f"{newcomer} took over the place of {found}.")
    detail = f"They take the matches still to come. Results so far stay with {found}."
    return _ask(request, found, f"Who replaces {found}?", "Replace", form, detail)


@organiser_page
def remove(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    question = f"Remove {found}?"  # The last entry's number is given out again once it is removed.
    if request.method == "POST":
        check_question(request, question)
        entries.remove_entry(found, by=actor(request))
        messages.success(request, f"Removed {found}.")
        return redirect("manage-entries", *competition.address)
    detail = "For a mistake: it is as though they had never entered. Rounds to come are redrawn."
    back = _page(found)
    return ask(
        request, competition, question, detail=detail, verb="Remove", back=back, seen=question
    )


@organiser_page
def adjust(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, form = _find(competition, entry), AdjustmentForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            stage = current_stage(competition)
            adjustments.adjust_points(stage, found, by=actor(request), **form.cleaned_data)
            return _done(request, found, "The standings now show it.")
    detail = "They count in whatever the table is ranked by."
    return _ask(request, found, f"Add or deduct points for {found}", "Save", form, detail)


@require_POST
@organiser_page
def remove_adjustment(
    request: HttpRequest, competition: Competition, entry: int, adjustment: int
) -> HttpResponse:
    found = _find(competition, entry)
    doomed = get_object_or_404(found.adjustments, pk=adjustment)
    adjustments.remove_adjustment(doomed, by=actor(request))
    return _done(request, found, f"Took back “{doomed}”.")


@organiser_page
def night_total(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    form = NightTotalForm(request.POST or None, initial={"day": competition.club.today()})
    if form.is_valid():
        with refusals_on(form):
            stage = current_stage(competition)
            adjustments.set_night_total(stage, found, by=actor(request), **form.cleaned_data)
            return _done(request, found, "The standings now show it.")
    detail = "For a night with no games on record. It counts in the table, but not for ratings."
    return _ask(request, found, f"A night's total for {found}", "Save", form, detail)


@require_POST
@organiser_page
def remove_night_total(
    request: HttpRequest, competition: Competition, entry: int, total: int
) -> HttpResponse:
    found = _find(competition, entry)
    doomed = get_object_or_404(found.night_totals, pk=total)
    message = f"Took back {doomed.points} for {day_name(doomed.night.date)}."
    adjustments.remove_night_total(doomed, by=actor(request))
    return _done(request, found, message)


def _find(competition: Competition, number: int) -> Entry:
    return get_object_or_404(competition.entries, number=number)


def _page(entry: Entry) -> str:
    return reverse("manage-entry", args=[*entry.competition.address, entry.number])


def _ask(
    request: HttpRequest, entry: Entry, question: str, verb: str, form: BaseForm | None, detail: str
) -> HttpResponse:
    back = _page(entry)
    return ask(request, entry.competition, question, detail=detail, form=form, verb=verb, back=back)


def _done(request: HttpRequest, entry: Entry, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(_page(entry))
