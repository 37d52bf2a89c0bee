"""The score pad's shell, what it polls, and the buttons at the end of a game."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from pitchleague.plumbing.resending import safe_to_repeat
from pitchleague.plumbing.throttles import ANONYMOUS_WRITES
from scoring.models import Game
from scoring.services.access import Visitor, is_key_of
from scoring.services.endings import (
    answer_result,
    move_on,
    new_game_url,
    next_games,
)
from scoring.views.access import actor_of, readable_game
from scoring.views.entering import enter, pad_with_state
from scoring.views.installing import shell
from scoring.views.pad_state import PadState

SHELL_SECONDS = 30 * 24 * 60 * 60


@require_safe
def pad(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """With `?key=`, lets the phone in first. `?entered` is where a form that did so leads."""
    if "key" in request.GET:
        game = get_object_or_404(Game, pk=game_id)
        if not is_key_of(game, request.GET["key"]):
            raise PermissionDenied("This link no longer works. Ask the scorer for a new one.")
        return enter(request, game, game.key)
    if "entered" in request.GET:
        return pad_with_state(request, readable_game(request, game_id))
    # The shell says nothing of the game or the visitor and reads no cookie. That lets the
    # browser's cache reopen it with no signal, even on plain http where no service worker runs.
    # It is served for a game that is gone too, since the phone may still hold hands for it.
    response = shell(game_id)
    patch_cache_control(response, private=True, max_age=SHELL_SECONDS)
    return response


@require_safe
def pad_state(request: HttpRequest, game_id: UUID) -> HttpResponse:
    state = PadState(request, readable_game(request, game_id))
    unchanged = request.headers.get("If-None-Match") == state.etag
    response = HttpResponseNotModified() if unchanged else JsonResponse(state.as_json())
    response["ETag"] = state.etag
    patch_cache_control(response, private=True, no_store=True)
    return response


@safe_to_repeat
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def next_game(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Goes on to the players' next game, and asks which when they part."""
    game = readable_game(request, game_id)
    visitor = Visitor(game, actor_of(request))
    if request.method != "POST":
        choices, new_game = next_games(game, visitor), new_game_url(game, visitor)
        if new_game and not choices:
            return redirect(new_game)
        context = {"game": game, "choices": choices, "new_game": new_game}
        return render(request, "scoring/next.html", context)
    following = move_on(game, visitor, request.POST.get("choice", ""))
    if following is None:
        return redirect("game-next" if game.hosted else "pad", game.pk)
    return enter(request, following, visitor.key) if visitor.key else redirect("pad", following.pk)


@require_POST
@ANONYMOUS_WRITES.on_writes
def confirm(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, shown = readable_game(request, game_id), request.POST.get("version", "")
    version = int(shown) if shown.isdecimal() and len(shown) < 10 else -1
    agreed = request.POST.get("answer") == "confirm"
    if answer_result(game, agreed=agreed, version=version, by=actor_of(request)):
        return redirect("pad", game.pk)
    messages.warning(request, "The sheet has changed since you looked. Check it and answer again.")
    return redirect("pad-form", game.pk)
