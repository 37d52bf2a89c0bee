"""Setting a knockout up, previewing it and starting it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from leagues.competitions.services.attendance import to_be_drawn
from leagues.core.access import organiser_button, organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, refusals_on
from leagues.knockouts.forms import KnockoutForm, StartForm
from leagues.knockouts.queries.brackets import bracket_of, outlook
from leagues.knockouts.queries.field import candidates, earlier_stage, field_of, level_at_the_cut
from leagues.knockouts.services import knockouts
from leagues.knockouts.services.knockouts import knockout_of
from leagues.knockouts.views.bracket import bracket_html
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Competition, Match, Stage


def preview(request: HttpRequest, stage: Stage, form: KnockoutForm | None = None) -> HttpResponse:
    competition, earlier = stage.competition, earlier_stage(stage)
    today, field = tonights_date(competition.club), field_of(stage)
    door = earlier or stage
    bracket = bracket_of(stage) if len(field) > 1 else None
    context: dict[str, object] = {
        "competition": competition,
        "stage": stage,
        "earlier": earlier,
        "door_is_open": door.status == Stage.Status.PLANNED,
        "entries": candidates(stage),
        "here": set(to_be_drawn(door, today)),
        "field": field,
        "form": form or KnockoutForm(None, stage=stage),
        "start_form": StartForm(initial={"previewed": field, "day": today}),
        "outlook": bracket and outlook(stage, bracket),
        "picture": bracket_html(stage, bracket),
    }
    if earlier:
        context |= {
            "unplayed": earlier.matches.exclude(status=Match.Status.FINISHED).count(),
            "level": level_at_the_cut(stage, field),
            "may_deal_again": competition.template == "open-tournament"
            and earlier.handler.has_schedule
            and first_unplayed_round(earlier) == 1,
            "from_standings": not stage.places.exists(),
        }
    return render(request, "leagues/knockouts/preview.html", context)


@organiser_page
def settings(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    form = KnockoutForm(request.POST or None, stage=stage)
    if form.is_valid():
        with refusals_on(form):
            double = bool(form.cleaned_data["double"])
            knockouts.set_knockout(stage, form.settings, double=double, by=actor(request))
            return back_to_desk(competition)
        stage.refresh_from_db()
    if stage.status == Stage.Status.PLANNED:
        return preview(request, stage, form)
    context = {"competition": competition, "stage": stage, "form": form}
    return render(request, "leagues/knockouts/settings.html", context)


@organiser_button
def start(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    previewed, day = StartForm(request.POST).answers()
    knockouts.start_bracket(stage, day=day, previewed=previewed, by=actor(request))
    messages.success(request, "The bracket has started. Each table’s card opens its match.")
    return back_to_desk(competition)


@organiser_button
def playoffs(request: HttpRequest, competition: Competition) -> HttpResponse:
    if "remove" in request.POST:
        knockouts.remove_playoffs(knockout_or_404(competition), by=actor(request))
    else:
        knockouts.add_playoffs(competition, by=actor(request))
    return back_to_desk(competition)


def knockout_or_404(competition: Competition, *, started: bool = False) -> Stage:
    stage = knockout_of(competition)
    if stage is None or (started and stage.status == Stage.Status.PLANNED):
        raise Http404
    return stage


def back_to_desk(competition: Competition) -> HttpResponse:
    return redirect("manage-bracket", *competition.address)
