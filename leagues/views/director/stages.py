"""Finding the knockout that a director's request is about."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from leagues.models import Competition, Stage
from leagues.services.tournament.knockouts import knockout_of


def knockout_or_404(competition: Competition, *, started: bool = False) -> Stage:
    stage = knockout_of(competition)
    if stage is None or (started and stage.status == Stage.Status.PLANNED):
        raise Http404
    return stage


def back_to_desk(competition: Competition) -> HttpResponse:
    return redirect("manage-bracket", *competition.address)
