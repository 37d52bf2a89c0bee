"""The organiser's schedule: drawing a round robin, and moving its dates."""

from django.core.paginator import Page, Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import date as show_date

from leagues.competitions.forms.competitions import ScheduleForm
from leagues.competitions.services import dates
from leagues.competitions.services.as_played import can_refit, refit_schedule
from leagues.competitions.services.schedule import Plan, make_schedule, plan_of
from leagues.competitions.services.stages import current_stage
from leagues.core.access import organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, confirmed, done, submit
from leagues.matches.forms import MoveForm
from leagues.matches.queries import list_matches
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Competition, Match, Round, Stage

MATCHES_A_PAGE = 1_000


@organiser_page
def schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = current_stage(competition)
    form = ScheduleForm(request.POST or None, initial=_plan_so_far(stage))
    if submit(form, lambda data: make_schedule(stage, Plan(**data), by=actor(request))):
        return done(request, request.path, "The schedule is drawn, and players can see it.")
    page = _page_of_matches(stage, request.GET.get("page"))
    shown = list_matches(stage.matches.filter(pk__in=list(page)))
    matches = sorted(shown, key=lambda m: (m.round or 0, m.number))
    context = {
        "competition": competition,
        "stage": stage,
        "matches": matches,
        "page": page,
        "can_refit": can_refit(stage),
        "first_unplayed": first_unplayed_round(stage),
        "form": form if stage.handler.has_schedule else None,
    }
    return render(request, "leagues/competitions/schedule.html", context)


@organiser_page
def refit(request: HttpRequest, competition: Competition) -> HttpResponse:
    question, back = "Fit the schedule to the results?", competition.url("manage-schedule")
    if confirmed(request, question):
        refit_schedule(current_stage(competition), by=actor(request))
        return done(request, back, "The schedule now follows the results.")
    detail = (
        "Matches were played in another order than the schedule's. Each result goes into "
        "the round of its night, and the meetings still owed are drawn for the nights after. "
        "No score changes, but a schedule that you have printed will be out of date."
    )
    return ask(request, competition, question, detail, verb="Fit the schedule", back=back)


@organiser_page
def move_round(
    request: HttpRequest, competition: Competition, stage: int, round: int
) -> HttpResponse:
    found, back = _round(competition, stage, round), competition.url("manage-schedule")
    form = MoveForm(request.POST or None, initial={"day": found.night.date})
    if submit(form, lambda data: dates.move_round(found, data["day"], by=actor(request))):
        return redirect(back)
    return ask(request, competition, f"Move {found}", form=form, verb="Move", back=back)


@organiser_page
def skip_night(
    request: HttpRequest, competition: Competition, stage: int, round: int
) -> HttpResponse:
    found, back = _round(competition, stage, round), competition.url("manage-schedule")
    question = f"Call off {show_date(found.night.date, 'l, F j')}?"
    if confirmed(request, question):
        dates.skip_night(found.night, by=actor(request))
        return redirect(back)
    detail = "Its rounds and all later ones move back a night, so the season ends a week later."
    return ask(request, competition, question, detail, verb="Call it off", back=back)


def _page_of_matches(stage: Stage, number: str | None) -> Page[int]:
    """Their ids. With no page named, it is the one with the first match still to finish."""
    in_order = stage.matches.order_by(F("round__number").asc(nulls_first=True), "number")
    statuses = dict(in_order.values_list("pk", "status"))
    unfinished = (
        n for n, status in enumerate(statuses.values()) if status != Match.Status.FINISHED
    )
    current = next(unfinished, len(statuses)) // MATCHES_A_PAGE + 1
    return Paginator(list(statuses), MATCHES_A_PAGE).get_page(number or current)


def _round(competition: Competition, stage: int, number: int) -> Round:
    return get_object_or_404(
        Round, stage__competition=competition, stage__number=stage, number=number
    )


def _plan_so_far(stage: Stage) -> dict[str, object]:
    """The stored plan, carried on from the first round that has not begun."""
    upcoming = (
        stage.rounds.select_related("night").filter(number__gte=first_unplayed_round(stage)).first()
    )
    first_night = upcoming.night.date if upcoming else tonights_date(stage.competition.club)
    plan = plan_of(stage) or Plan(first_night=first_night)
    return {**dict(plan), "first_night": first_night, "skip": ", ".join(map(str, plan.skip))}
