"""Tells who a request is from, and which games it may read."""

import hashlib
from dataclasses import replace
from uuid import UUID

from django.http import Http404, HttpRequest

from pitchleague.accounts.models import User
from pitchleague.plumbing.compiled import CompiledQuery
from scoring.actors import Actor
from scoring.host import Access, Occasion, host
from scoring.models import Game
from scoring.services.access import Visitor

# Set by the server, because iOS may wipe what a script stores after a week.
PHONE_COOKIE = "phone"

_GAME = CompiledQuery(Game.objects.all(), "pk")


def actor_of(request: HttpRequest) -> Actor:
    cookie, key = request.COOKIES.get(PHONE_COOKIE), request.headers.get("X-Scoring-Key", "")
    actor = Actor.of(request.user) if isinstance(request.user, User) else Actor("An app")
    return replace(actor, phone=_digest(cookie) if cookie else "", key=key)


def game_or_404(game_id: UUID) -> Game:
    if (game := _GAME.first(game_id)) is None:
        raise Http404
    return game


def readable_game(request: HttpRequest, game_id: UUID) -> Game:
    """Anyone who has a quick game's id may read it. A hosted game is its host's to show."""
    game = game_or_404(game_id)
    hidden = game.hosted and not host().may_read(game, request)
    if hidden and Visitor(game, actor_of(request)).access is Access.NONE:
        raise Http404
    return game


def occasion_of(game: Game) -> Occasion:
    return host().occasion(game) if game.hosted else Occasion()


def _digest(cookie: str) -> str:
    return hashlib.sha256(cookie.encode()).hexdigest()
