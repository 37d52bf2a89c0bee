"""What the desk's buttons do: check-in, the draw, running a round, and arranging tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from pydantic import TypeAdapter, ValidationError

from leagues.competitions.queries import first_untouched_round
from leagues.competitions.services import attendance, pinning
from leagues.core.access import View, go_back
from leagues.core.fields import read_list
from leagues.core.names import NameIndex
from leagues.core.namesakes import ask_about_namesakes, check_typed_once
from leagues.core.views import actor, ask, confirmed, done, seen_in, submit
from leagues.core.writes import competition_write
from leagues.formats.draw import Draw
from leagues.matches.services.lineups import (
    cancel_substitute,
    send_substitute,
    take_back_substitute,
)
from leagues.matches.services.results import confirm_result, matches_of
from leagues.matches.services.rounds import close_round, night_on
from leagues.matches.substitutes import stand_ins
from leagues.matches.table_queue import load_queue, needs_table_count
from leagues.models import Entry, Match
from leagues.nights.forms import NightOptionsForm, OpenGameForm
from leagues.nights.queries import DRAW_JSON, Tonight, pads_at_risk, preview_of
from leagues.nights.services import clock, corrections, draws, leaving, open_play
from leagues.nights.services.options import set_options
from leagues.nights.views.screen import night_page, screen
from scoring.actors import Actor
from scoring.engine import Refusal

Action = Callable[[HttpRequest, Tonight, Actor], HttpResponseBase | None]
# By a match's id, what the desk showed of it.
_RESULTS_SEEN = TypeAdapter(dict[int, str])
_STEPS = {
    "open": draws.begin_round,
    "close": close_round,
    "start-clock": clock.start_clock,
    "extend-clock": clock.extend_clock,
    "call-time": clock.call_time,
    "play-on": clock.play_on,
}


def night_action(action: Action) -> View:
    """A POST from the screen. If the action returns no response, it redirects back."""

    @night_page
    @require_POST
    @wraps(action)
    def page(request: HttpRequest, tonight: Tonight) -> HttpResponseBase:
        return action(request, tonight, actor(request)) or go_back(request, tonight.url())

    return page


def posted_number(request: HttpRequest, name: str) -> int:
    """Or 0, which nothing is numbered, if there is no number there."""
    text = request.POST.get(name, "").strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else 0


@night_action
def check_in(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    if "everyone" in request.POST:
        for stage in tonight.stages:
            attendance.check_in_everyone(stage, tonight.day)
    else:
        attendance.check_in(tonight.competition, tonight.day, [_posted_entry(request, tonight).pk])


@night_action
def check_out(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    attendance.check_out(_posted_entry(request, tonight), tonight.day, by=by)


@night_action
def walk_in(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse | None:
    rosters = read_list(request.POST.get("names", ""), tonight.competition.entry_kind)
    typed = [str(roster) for roster in rosters]
    check_typed_once(typed)
    entered = [arrival.entry.name for arrival in tonight.arrivals]
    # Members walk in all the time, so only a name with no surname is in doubt.
    members = map(str, tonight.competition.club.players.exclude(name__contains=" "))
    already = "on the list" if all(map(NameIndex(entered).get, typed)) else "in the club"
    where = {"field": "names", "already": already, "back": tonight.url()}
    known = [*members, *entered]
    if asked := ask_about_namesakes(
        request, tonight.competition, typed=typed, known=known, **where
    ):
        return asked
    attendance.walk_in(tonight.competition, tonight.day, rosters, by=by)
    who = f"{len(rosters)} more" if rosters[1:] else rosters[0]
    messages.success(request, f"Checked in {who}.")
    return None


@night_action
def substitute(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse | None:
    competition, name = tonight.competition, request.POST.get("name", "")
    absent = competition.club.players.filter(pk=posted_number(request, "absent")).first()
    if absent is None:
        raise Refusal("Choose the player who is missing.")
    entries = [arrival.entry for arrival in tonight.arrivals]
    playing = competition.club.players.filter(roster_places__entry__in=entries).exclude(
        pk=absent.pk
    )
    where = {"field": "name", "already": f"playing in {competition}", "back": tonight.url()}
    known = map(str, playing)
    if asked := ask_about_namesakes(request, competition, typed=[name], known=known, **where):
        return asked
    with competition_write(competition):
        night, whole_night = night_on(competition, tonight.day), "whole_night" in request.POST
        made = send_substitute(night, absent, name, whole_night=whole_night, by=by)
    messages.success(request, f"{made.player} sits in for {absent}.")
    return None


@night_action
def end_substitute(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    for substitution in tonight.substitutions.filter(absent=posted_number(request, "absent")):
        cancel_substitute(substitution, by=by)


@night_action
def undo_substitute(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    named = (request.GET.get("player"), posted_number(request, "absent"))
    for player, absent, _ in stand_ins(tonight.competition, tonight.day):
        if (str(player.pk), absent.pk) == named:
            take_back_substitute(night_on(tonight.competition, tonight.day), absent, player, by=by)
            messages.success(request, f"Took back {player} for {absent}, in finished games too.")


@night_page
def preview(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    """The page carries the draw, so nothing is stored until it is published."""
    if needs_table_count(tonight.stage):
        return redirect(f"{tonight.competition.url('table-count')}?then=draw")
    if request.method == "POST":
        proposal = _posted_proposal(request, tonight)
        proposal = replace(proposal, draw=_swapped(request, proposal.draw))
    else:
        proposal = draws.propose(tonight.stage, tonight.day, redraw="redraw" in request.GET)
    is_first = all(proposal.number <= round_.number for round_ in tonight.rounds)
    shown = preview_of(tonight.stage, proposal)
    can_shuffle = is_first and tonight.stage.handler.draws_partners
    return screen(request, tonight, preview=shown, can_shuffle=can_shuffle)


@night_action
def publish(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    proposal, whole_night = _posted_proposal(request, tonight), "whole_night" in request.POST
    draws.publish(tonight.stage, proposal, whole_night=whole_night, by=by)
    return redirect(tonight.url())


@night_action
def shuffle(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    draws.shuffle(tonight.stage)
    return redirect(tonight.url("draw") + ("&redraw" if "redraw" in request.GET else ""))


@night_page
def take_back(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    number, competition = first_untouched_round(tonight.stage), tonight.competition
    question, back = f"Take back the draw from round {number} on?", tonight.url()
    if confirmed(request, question):
        draws.take_back(tonight.stage, by=actor(request))
        return redirect(back)
    detail = pads_at_risk(tonight.stage, number) or "Nothing has been scored in those rounds."
    return ask(request, competition, question, detail, verb="Take it back", back=back, danger=True)


@night_action
def run_round(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    step = _STEPS.get(request.GET.get("step", ""))
    if step is None:
        raise Refusal(f"A round can be told to {', '.join(_STEPS)}.")
    round_ = tonight.stage.rounds.filter(number=posted_number(request, "round")).first()
    if round_ is None:
        raise Refusal("That round is no longer in the draw.")
    step(round_, by=by)
    # With no round in its address the screen follows the night, even from another desk.
    follows = step is close_round or tonight.round == round_
    return redirect(tonight.url() if follows else tonight.url(round=round_.number))


@night_action
def let_stand(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    """Confirm the results that the page showed: all of them or, if one has changed, none."""
    try:
        seen = _RESULTS_SEEN.validate_json(request.POST.get("results", ""))
    except ValidationError:
        raise Refusal("Those results could not be read. Look again, then confirm.") from None
    with competition_write(tonight.competition):
        ids = [pk for pk in seen if 0 < pk < 2**63]
        matches = list(matches_of(tonight.competition, ids).order_by("stage__number", "number"))
        if not matches or len(matches) < len(seen):
            raise Refusal("That match is no longer in the draw.")
        for match in matches:
            confirm_result(match, by=by, seen=seen[match.pk])
    messages.success(request, "The results stand." if matches[1:] else "The result stands.")


@night_action
def options(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse | None:
    form = NightOptionsForm(request.POST, stage=tonight.stage)
    if submit(form, lambda _: set_options(form.stage, form.options, hands=form.game_hands, by=by)):
        messages.success(request, "Saved. Games that have begun carry on as they were.")
        return None
    messages.error(request, "The settings were not saved. See “How the night runs”.")
    return screen(request, tonight, options_form=form)


@night_action
def pin(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    table = posted_number(request, "table") if "table" in request.POST else None
    pinning.pin(tonight.stage, _posted_entry(request, tonight), table, by=by)


@night_action
def move_table(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    matches = tonight.matches
    if tonight.stage.handler.queues_for_tables:
        matches = matches_of(tonight.competition, load_queue(tonight.competition.pk).called_at)
    match = matches.filter(table__number=posted_number(request, "from")).last()
    if match is None:
        raise Refusal("Nobody is at that table just now.")
    pinning.move_to_table(match, posted_number(request, "to"), by=by)


@night_action
def start_game(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    form, start = OpenGameForm(request.POST, tonight=tonight), open_play.start_open_game
    if game := submit(form, lambda _: start(tonight.stage, tonight.day, form.sides, by=by)):
        table = game.result.table
        return done(request, tonight.url(), f"They play at table {table and table.number}.")
    return screen(request, tonight, game_form=form)


@night_action
def cancel_game(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    open_play.cancel_open_game(_posted_match(request, tonight), by=by, seen=seen_in(request))


@night_action
def open_night(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    opened = request.POST.get("opened") == "yes"
    open_play.set_night_opened(tonight.stage, tonight.day, opened=opened, by=by)


@night_action
def keep_draw(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    corrections.keep_draw(tonight.stage, request.POST.get("results", ""), by=by)


@night_action
def take_back_leaving(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    leaver = _posted_entry(request, tonight)
    round_ = tonight.stage.rounds.filter(number=tonight.asked_round or 0).first()
    if round_ is None:
        raise Refusal("That round is no longer in the draw.")
    leaving.take_back_leaving(round_, leaver.number, by=by)
    messages.success(request, f"{leaver} has their seat again, and the table is as it was.")


def _posted_proposal(request: HttpRequest, tonight: Tonight) -> draws.Proposal:
    try:
        draw = DRAW_JSON.validate_json(request.POST.get("draw", ""))
    except ValidationError:
        raise Refusal("That draw could not be read. Draw the round again.") from None
    number, results = posted_number(request, "number"), request.POST.get("results", "")
    return draws.Proposal(tonight.day, number, draw, "redraw" in request.GET, results)


def _swapped(request: HttpRequest, draw: Draw) -> Draw:
    people = [entry for entry in draw.entrants if str(entry) in request.POST.getlist("entry")]
    places = [at for at in range(len(draw.tables)) if str(at) in request.POST.getlist("table")]
    if len(people) == 2 and not places:
        return draw.swapped(*people)
    if len(places) == 2 and not people:
        return draw.tables_swapped(*places)
    messages.error(request, "Tick two names, or two tables, to swap them.")
    return draw


def _posted_entry(request: HttpRequest, tonight: Tonight) -> Entry:
    if entry := tonight.competition.entries.filter(number=posted_number(request, "entry")).first():
        return entry
    raise Refusal("Choose someone who is on the list.")


def _posted_match(request: HttpRequest, tonight: Tonight) -> Match:
    if match := tonight.stage.matches.filter(number=posted_number(request, "match")).first():
        return match
    raise Refusal("That match is no longer in the draw.")
