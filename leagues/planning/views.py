"""The page on which a director plans the day."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leagues.core.access import organiser_button, organiser_page
from leagues.core.day import day_of, planned_date
from leagues.core.views import actor, done, render_page, submit
from leagues.models import Competition, Stage
from leagues.planning import services
from leagues.planning.forms import ChoiceForm, DayForm, FieldForm
from leagues.planning.queries import plans_on_offer, play_has_begun
from leagues.planning.remaining import expected_field
from leagues.planning.wording import plan_in_words, plan_title


@organiser_page
def plan_day(request: HttpRequest, competition: Competition) -> HttpResponse:
    first, begun = services.stage_to_plan(competition), play_has_begun(competition)
    form = DayForm(request.POST or None, first=first)
    if submit(form, lambda data: services.set_day(competition, **data, by=actor(request))):
        if begun:
            return done(request, competition.url("manage"), "Saved.")
        return redirect(competition.url("plan-day") + "#plans")
    can_offer = not (begun or form.is_bound) and planned_date(first) and competition.table_count
    context = _offers(request, first) if can_offer else {}
    return render_page(request, competition, "planning/plan", form=form, begun=begun, **context)


def _offers(request: HttpRequest, first: Stage) -> dict[str, object]:
    competition, here, day = first.competition, expected_field(first), day_of(first)
    usual = here if here > 1 else day and day.entrants
    field_form = FieldForm({"entrants": request.GET.get("entrants", usual)})
    if "entrants" not in request.GET and not usual:
        field_form = FieldForm()
    context: dict[str, object] = {"field_form": field_form, "here": here}
    if not field_form.is_valid():
        return context
    entrants, redraw = field_form.cleaned_data["entrants"], first.status != Stage.Status.PLANNED
    offers = plans_on_offer(competition, entrants)
    cards = [
        {
            "offer": offer,
            "title": plan_title(offer.plan),
            "lines": plan_in_words(offer.plan, entrants),
            "form": ChoiceForm(
                initial=asdict(offer.plan) | {"entrants": entrants, "redraw": redraw}, auto_id=False
            ),
        }
        for offer in offers
    ]
    return context | {"cards": cards, "fits": offers[0].fits, "redraw": redraw}


@organiser_button
def choose(request: HttpRequest, competition: Competition) -> HttpResponse:
    plan, entrants, redraw = ChoiceForm(request.POST).answers()
    services.choose_plan(competition, plan, entrants, redraw=redraw, by=actor(request))
    return done(request, competition.url("manage"), " ".join(plan_in_words(plan, entrants)))
