"""At the door: checking in, walk-ins and substitutes."""

from django.contrib import messages
from django.http import HttpRequest

from leagues.competitions.services import attendance
from leagues.core.fields import read_list
from leagues.core.writes import competition_write
from leagues.matches.services.rounds import night_on
from leagues.matches.services.substitutes import cancel_substitute, send_substitute
from leagues.models import Substitution
from leagues.nights.queries.tonight import Tonight
from leagues.nights.views.requests import night_action, posted_entry, posted_number
from scoring.actors import Actor
from scoring.engine import Refusal


@night_action
def check_in(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    if "everyone" in request.POST:
        attendance.check_in_everyone(tonight.stage, tonight.day)
    else:
        attendance.check_in(tonight.competition, tonight.day, [posted_entry(request, tonight).pk])


@night_action
def check_out(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    attendance.check_out(posted_entry(request, tonight), tonight.day, by=by)


@night_action
def walk_in(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    rosters = read_list(request.POST.get("names", ""), tonight.competition.entry_kind)
    attendance.walk_in(tonight.competition, tonight.day, rosters, by=by)
    who = f"{len(rosters)} more" if rosters[1:] else rosters[0]
    messages.success(request, f"Checked in {who}.")


@night_action
def substitute(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    competition, name = tonight.competition, request.POST.get("name", "")
    absent = competition.club.players.filter(pk=posted_number(request, "absent")).first()
    if absent is None:
        raise Refusal("Choose the player who is missing.")
    with competition_write(competition):
        night, whole_night = night_on(competition, tonight.day), "whole_night" in request.POST
        made = send_substitute(night, absent, name, whole_night=whole_night, by=by)
    messages.success(request, f"{made.player} sits in for {absent}.")


@night_action
def end_substitute(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    substitutions = Substitution.objects.filter(
        night__competition=tonight.competition, night__date=tonight.day
    )
    for substitution in substitutions.filter(absent=posted_number(request, "absent")):
        cancel_substitute(substitution, by=by)
