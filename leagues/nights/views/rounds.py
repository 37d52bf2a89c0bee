"""While a round is played: opening and closing it, its clock, and settling a dispute."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leagues.core.views import seen_in
from leagues.matches.services.results import confirm_result
from leagues.matches.services.rounds import close_round
from leagues.nights.queries.tonight import Tonight
from leagues.nights.services import clock
from leagues.nights.services.draws import begin_round
from leagues.nights.views.requests import night_action, posted_match, posted_round
from scoring.actors import Actor
from scoring.engine import Refusal

_STEPS = {
    "open": begin_round,
    "close": close_round,
    "start-clock": clock.start_clock,
    "extend-clock": clock.extend_clock,
    "call-time": clock.call_time,
    "play-on": clock.play_on,
}


@night_action
def run_round(request: HttpRequest, tonight: Tonight, by: Actor) -> HttpResponse:
    step = _STEPS.get(request.GET.get("step", ""))
    if step is None:
        raise Refusal(f"A round can be told to {', '.join(_STEPS)}.")
    round_ = posted_round(request, tonight)
    step(round_, by=by)
    # With no round in its address the screen follows the night, even from another desk.
    follows = step is close_round or tonight.round == round_
    return redirect(tonight.url() if follows else tonight.url(round=round_.number))


@night_action
def let_stand(request: HttpRequest, tonight: Tonight, by: Actor) -> None:
    confirm_result(posted_match(request, tonight), by=by, seen=seen_in(request))
    messages.success(request, "The result stands.")
