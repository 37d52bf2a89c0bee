"""Exchanges a key for the phone's cookie, and opens the pad in as few round trips as it can."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from pitchleague.plumbing.cookies import set_lasting_cookie
from scoring.keys import new_key
from scoring.models import Game
from scoring.services.access import admit
from scoring.views.access import PHONE_COOKIE, actor_of
from scoring.views.installing import shell
from scoring.views.pad_state import PadState


def phone_cookie(request: HttpRequest) -> str:
    """A new phone's is made now, and counts for the rest of this request."""
    request.COOKIES[PHONE_COOKIE] = request.COOKIES.get(PHONE_COOKIE) or new_key()
    return request.COOKIES[PHONE_COOKIE]


def enter(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    """Let this phone in with a key that has been checked, and open the pad."""
    cookie = phone_cookie(request)
    admit(game, actor_of(request).phone, key)
    address = reverse("pad", args=[game.pk])
    response: HttpResponse
    if "text/html" not in request.headers.get("Accept", ""):
        response = redirect(address)  # Not a browser, so it needs the game's address.
    elif request.method == "POST":
        response = redirect(f"{address}?entered")  # Or a reload would send the form again.
    else:
        response = pad_with_state(request, game)
    set_lasting_cookie(request, response, PHONE_COOKIE, cookie)
    add_never_cache_headers(response)
    return response


def pad_with_state(request: HttpRequest, game: Game) -> HttpResponse:
    """The pad's page with the game in it. Its script changes the address to the pad's own."""
    state = PadState(request, game)
    response = shell(game.pk, state={"etag": state.etag, "snapshot": state.as_json()})
    response["Referrer-Policy"] = "strict-origin"  # Until then the address may hold a key.
    add_never_cache_headers(response)
    return response
