"""Arranging the hall: the night's settings, pinned tables, and games of open play."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leagues.competitions.services import pinning
from leagues.core.views import refusals_on, seen_in
from leagues.nights.forms import NightOptionsForm, OpenGameForm
from leagues.nights.queries.check_in import arrivals
from leagues.nights.queries.tonight import Tonight
from leagues.nights.services.open_play import cancel_open_game, start_open_game
from leagues.nights.services.options import set_options
from leagues.nights.views.requests import night_action, posted_entry, posted_match, posted_number
from leagues.nights.views.screen import screen
from scoring.actors import Actor
from scoring.engine import Refusal


@night_action
def options(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse | None:
    form = NightOptionsForm(request.POST, stage=tonight.stage)
    if form.is_valid():
        with refusals_on(form):
            set_options(tonight.stage, form.options, hands=form.hands_in_a_game, by=by)
            messages.success(request, "Saved. Games that have begun carry on as they were.")
            return None
    messages.error(request, "The settings were not saved. See “How the night runs”.")
    return screen(request, tonight, options_form=form)


@night_action
def pin(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    table = posted_number(request, "table") if "table" in request.POST else None
    pinning.pin(tonight.stage, posted_entry(request, tonight), table, by=by)


@night_action
def move_table(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    matches = tonight.stage.matches if tonight.stage.handler.queues_for_tables else tonight.matches
    match = matches.filter(table__number=posted_number(request, "from")).last()
    if match is None:
        raise Refusal("Nobody is at that table just now.")
    pinning.move_to_table(match, posted_number(request, "to"), by=by)


@night_action
def start_game(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    players = [arrival.entry for arrival in arrivals(tonight)]
    form = OpenGameForm(request.POST, stage=tonight.stage, players=players)
    if form.is_valid():
        with refusals_on(form):
            match = start_open_game(tonight.stage, tonight.day, form.sides, by=by)
            messages.success(request, f"They play at table {match.table and match.table.number}.")
            return redirect(tonight.url())
    return screen(request, tonight, game_form=form)


@night_action
def cancel_game(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    cancel_open_game(posted_match(request, tonight), by=by, seen=seen_in(request))
