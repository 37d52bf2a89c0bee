"""Setting a knockout up, previewing it and starting it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from leagues.access import organiser_page
from leagues.forms.knockout import KnockoutForm, StartForm
from leagues.models import Competition, Match, Stage
from leagues.services.night.attendance import to_be_drawn
from leagues.services.season.rounds import first_unplayed_round
from leagues.services.tournament import knockouts
from leagues.services.tournament.brackets import bracket_of, outlook
from leagues.services.tournament.knockout_field import (
    candidates,
    earlier_stage,
    field_of,
    level_at_the_cut,
)
from leagues.views.asking import actor, refusals_on
from leagues.views.bracket import bracket_html
from leagues.views.director.stages import back_to_desk, knockout_or_404


def preview(request: HttpRequest, stage: Stage, form: KnockoutForm | None = None) -> HttpResponse:
    competition, earlier = stage.competition, earlier_stage(stage)
    today, field = competition.club.today(), field_of(stage)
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
            and earlier.format == Stage.Format.ROUND_ROBIN
            and first_unplayed_round(earlier) == 1,
            "from_standings": not stage.places.exists(),
        }
    return render(request, "leagues/director/preview.html", context)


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
    return render(request, "leagues/director/settings.html", context)


@require_POST
@organiser_page
def start(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    previewed, day = StartForm(request.POST).answers()
    knockouts.start_bracket(stage, day=day, previewed=previewed, by=actor(request))
    messages.success(request, "The bracket has started. Each table’s card opens its match.")
    return back_to_desk(competition)


@require_POST
@organiser_page
def playoffs(request: HttpRequest, competition: Competition) -> HttpResponse:
    if "remove" in request.POST:
        knockouts.remove_playoffs(knockout_or_404(competition), by=actor(request))
    else:
        knockouts.add_playoffs(competition, by=actor(request))
    return back_to_desk(competition)
