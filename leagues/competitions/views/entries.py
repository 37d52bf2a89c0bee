"""The organiser's "Who plays": entering, withdrawing, replacing and adjusting."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.competitions.forms.entries import (
    AddEntriesForm,
    AdjustmentForm,
    DivisionsForm,
    NightTotalForm,
    RosterForm,
    WithdrawForm,
)
from leagues.competitions.services import adjustments, entries, withdrawals
from leagues.competitions.services.adjustments import adjust_points, set_night_total
from leagues.competitions.services.stages import current_stage
from leagues.core.access import organiser_button, organiser_page
from leagues.core.tonight import day_name, tonights_date
from leagues.core.views import actor, ask, confirmed, done, submit
from leagues.models import Competition, Entry


@organiser_page
def listing(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = current_stage(competition)
    places = stage.places.select_related("entry", "replaced_by").order_by("pool", "entry__number")
    places = places.prefetch_related("entry__roster__player")
    divided = any(place.pool for place in places)
    form = AddEntriesForm(request.POST or None, competition=competition, divided=divided)
    by = actor(request)
    if added := submit(form, lambda _: entries.add_entries(competition, form.rosters(), by=by)):
        who = added.result[0] if len(added.result) == 1 else len(added.result)
        return done(request, competition.url("manage-entries"), f"Added {who}.")
    context = {"competition": competition, "stage": stage, "places": places, "form": form}
    return render(request, "leagues/competitions/entries.html", context)


@organiser_page
def divisions(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage, back = current_stage(competition), competition.url("manage-entries")
    form = DivisionsForm(request.POST or None, places=list(stage.places.select_related("entry")))
    if submit(form, lambda _: entries.set_divisions(stage, form.divisions(), by=actor(request))):
        return redirect(back)
    detail = (
        "Give each a division, such as East or West. Each division has its own table and, in a "
        "round robin, plays among itself: rounds that have not begun are drawn again."
    )
    return ask(request, competition, "Divisions", detail, form=form, verb="Save", back=back)


@organiser_page
def edit(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    form = RosterForm(request.POST or None, competition=competition, entry=found)
    if submit(form, lambda _: entries.update_entry(found, form.roster(), by=actor(request))):
        return done(request, _page(found), "Saved.")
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
    question, back = f"Withdraw {found}?", _page(found)
    if submit(form, lambda data: withdrawals.withdraw(found, by=actor(request), **data)):
        return done(request, back, f"{found} withdrew.")
    detail = "They play no more matches. You can bring them back, or give their place to others."
    return ask(request, competition, question, detail, form=form, verb="Withdraw", back=back)


@organiser_button
def rejoin(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    withdrawals.rejoin(found, by=actor(request))
    return done(request, _page(found), f"{found} came back.")


@organiser_page
def replace(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _find(competition, entry), actor(request)
    form = RosterForm(request.POST or None, competition=competition)
    if new := submit(form, lambda _: withdrawals.replace_entry(found, form.roster(), by=by)):
        return done(request, _page(new.result), f"{new.result} took over the place of {found}.")
    question, back = f"Who replaces {found}?", _page(found)
    detail = f"They take the matches still to come. Results so far stay with {found}."
    return ask(request, competition, question, detail, form=form, verb="Replace", back=back)


@organiser_page
def remove(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found = _find(competition, entry)
    question = f"Remove {found}?"  # The last entry's number is given out again once it is removed.
    if confirmed(request, question):
        entries.remove_entry(found, by=actor(request))
        return done(request, competition.url("manage-entries"), f"Removed {found}.")
    detail = "For a mistake: it is as though they had never entered. Rounds to come are redrawn."
    return ask(request, competition, question, detail, verb="Remove", back=_page(found))


@organiser_page
def adjust(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _find(competition, entry), actor(request)
    form, back = AdjustmentForm(request.POST or None), _page(found)
    if submit(form, lambda data: adjust_points(current_stage(competition), found, by=by, **data)):
        return done(request, back, "The standings now show it.")
    question = f"Add or deduct points for {found}"
    detail = "They count in whatever the table is ranked by."
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def remove_adjustment(
    request: HttpRequest, competition: Competition, entry: int, adjustment: int
) -> HttpResponse:
    found = get_object_or_404(_find(competition, entry).adjustments, pk=adjustment)
    adjustments.remove_adjustment(found, by=actor(request))
    return done(request, competition.url("manage-entry", entry), f"Took back “{found}”.")


@organiser_page
def night_total(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = _find(competition, entry), actor(request)
    form = NightTotalForm(request.POST or None, initial={"day": tonights_date(competition.club)})
    question, back = f"A night's total for {found}", _page(found)
    if submit(form, lambda data: set_night_total(current_stage(competition), found, by=by, **data)):
        return done(request, back, "The standings now show it.")
    detail = "For a night with no games on record. It counts in the table, but not for ratings."
    return ask(request, competition, question, detail, form=form, verb="Save", back=back)


@organiser_button
def remove_night_total(
    request: HttpRequest, competition: Competition, entry: int, total: int
) -> HttpResponse:
    found = get_object_or_404(_find(competition, entry).night_totals, pk=total)
    message = f"Took back {found.points} for {day_name(found.night.date)}."
    adjustments.remove_night_total(found, by=actor(request))
    return done(request, competition.url("manage-entry", entry), message)


def _find(competition: Competition, number: int) -> Entry:
    return get_object_or_404(competition.entries, number=number)


def _page(entry: Entry) -> str:
    return entry.competition.url("manage-entry", entry.number)
