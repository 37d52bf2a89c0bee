"""Previewing a draw, changing it by hand and publishing it."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from pydantic import ValidationError

from leagues.competitions.queries import first_untouched_round
from leagues.core.views import actor, ask, confirmed
from leagues.formats.draw import Draw
from leagues.nights.queries.attention import pads_at_risk
from leagues.nights.queries.preview import DRAW_JSON, preview_of
from leagues.nights.queries.tonight import Tonight
from leagues.nights.services import draws
from leagues.nights.services.draws import Proposal
from leagues.nights.views.requests import night_action, night_page, posted_number
from leagues.nights.views.screen import screen
from scoring.actors import Actor
from scoring.engine import Refusal


@night_page
def preview(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    """The page carries the draw, so nothing is stored until it is published."""
    if request.method == "POST":
        proposal = _posted(request, tonight)
        proposal = replace(proposal, draw=_swapped(request, proposal.draw))
    else:
        proposal = draws.propose(tonight.stage, tonight.day, redraw="redraw" in request.GET)
    return screen(request, tonight, preview=preview_of(tonight.stage, proposal))


@night_action
def publish(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    proposal, whole_night = _posted(request, tonight), "whole_night" in request.POST
    draws.publish(tonight.stage, proposal, whole_night=whole_night, by=by)
    return redirect(tonight.url())


@night_action
def shuffle(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    draws.shuffle(tonight.stage)
    return redirect(tonight.url("draw") + ("&redraw" if "redraw" in request.GET else ""))


@night_page
def take_back(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    number = first_untouched_round(tonight.stage)
    question = f"Take back the draw from round {number} on?"
    if confirmed(request, question):
        draws.take_back(tonight.stage, by=actor(request))
        return redirect(tonight.url())
    return ask(
        request,
        tonight.competition,
        question,
        detail=pads_at_risk(tonight.stage, number) or "Nothing has been scored in those rounds.",
        verb="Take it back",
        back=tonight.url(),
        danger=True,
    )


def _posted(request: HttpRequest, tonight: Tonight) -> Proposal:
    try:
        draw = DRAW_JSON.validate_json(request.POST.get("draw", ""))
    except ValidationError:
        raise Refusal("That draw could not be read. Draw the round again.") from None
    number = posted_number(request, "number")
    return Proposal(tonight.day, number, draw, redraw="redraw" in request.GET)


def _swapped(request: HttpRequest, draw: Draw) -> Draw:
    people = [entry for entry in draw.entrants if str(entry) in request.POST.getlist("entry")]
    places = [at for at in range(len(draw.tables)) if str(at) in request.POST.getlist("table")]
    if len(people) == 2 and not places:
        return draw.swapped(*people)
    if len(places) == 2 and not people:
        return draw.tables_swapped(*places)
    messages.error(request, "Tick two names, or two tables, to swap them.")
    return draw
