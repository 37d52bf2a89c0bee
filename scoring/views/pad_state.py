"""A game as one phone's pad is told of it."""

from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils import timezone

from scoring.documents import pad_json
from scoring.models import Game
from scoring.polling import etag_for
from scoring.quick import wins_before
from scoring.services.access import Visitor
from scoring.services.endings import next_step, unsettled_before, where_next
from scoring.views.access import actor_of, occasion_of


class PadState:
    """Its `etag` is known without reading the sheet."""

    def __init__(self, request: HttpRequest, game: Game) -> None:
        visitor = Visitor(game, actor_of(request))
        self._game = game
        self._extras = {
            "release": settings.RELEASE,
            "version": game.version,
            "hosted": game.hosted,
            "access": visitor.access.name.lower(),
            "me": visitor.actor.label,
            "occasion": asdict(occasion_of(game)),
            "next_step": next_step(game, visitor),
            "where_next": where_next(game),
            "unsettled": unsettled_before(game, visitor),
            "wins_before": wins_before(game),
        }
        if game.rules.get("lose_on_sets") or game.rules["going_out"] == "high_score_then_bidder":
            # A cached pad from before 1.3.0 would play on past these endings, so it may only watch.
            self._extras |= {"access": "none", "access_since_1_3": self._extras["access"]}
        self.etag = etag_for(str(game.pk), self._extras)
        if "CSRF_COOKIE" not in request.META:
            get_token(request)  # The shell is cached, so the cookie for its buttons is set here.

    def as_json(self) -> dict[str, Any]:
        # The countdown goes by the server's clock, since a phone's can be wrong.
        return pad_json(self._game) | self._extras | {"now": timezone.now()}
