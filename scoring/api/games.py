"""Starting a quick game, reading any game, and writing on its sheet."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import APIException
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.links import public_link
from scoring import services
from scoring.api import serializers
from scoring.api.serializers import GameSerializer
from scoring.documents import game_json
from scoring.engine import PRESETS, resolve_rules
from scoring.ledger import CONFLICTS, Choice, Receipt
from scoring.models import Game
from scoring.views.access import actor_of, game_or_404, readable_game

SCORING_KEY = OpenApiParameter(
    "X-Scoring-Key", location="header", description="The game's key. An organiser needs none."
)


@extend_schema(
    request=serializers.NewGameSerializer, responses={201: serializers.StartedGameSerializer}
)
@api_view(["POST"])
@permission_classes([AllowAny])
def games(request: Request) -> Response:
    """Start a quick game. It needs no account."""
    sent = _read(serializers.NewGameSerializer, request)
    rules = resolve_rules(sent["rules"], sent.get("options"))
    name = PRESETS[sent["rules"]].title if isinstance(sent["rules"], str) else "House rules"
    game = services.start_game(
        rules, sent["sides"], rules_name=name, first_dealer=sent.get("first_dealer")
    )
    links = {
        "key": game.key,
        "pad_url": public_link(request, game.get_scoring_url()),
        "url": public_link(request, game.get_absolute_url()),
    }
    return Response(game_json(game) | links, status=201)


@extend_schema(responses=GameSerializer)
@api_view(["GET"])
@permission_classes([AllowAny])
def game(request: Request, game_id: UUID) -> Response:
    """A game's result so far, and its sheet."""
    return Response(game_json(readable_game(request, game_id)))


@extend_schema(
    request=serializers.SentLineSerializer,
    parameters=[SCORING_KEY],
    responses={200: GameSerializer, 201: GameSerializer},
)
@api_view(["POST"])
@permission_classes([AllowAny])
def hands(request: Request, game_id: UUID) -> Response:
    """Add a line: 201 when added, 200 when already there, 409 for a conflict, 400 if illegal."""
    with _changing(request, game_id) as game:
        sent = _read(serializers.SentLineSerializer, request)
        receipt, ledger = services.record_line(
            game,
            sent["line"],
            line_id=sent["id"],
            after=sent["after"],
            by=actor_of(request),
            queued=sent["queued"],
        )
    if receipt in CONFLICTS:
        raise ApiError(receipt.value, CONFLICTS[receipt], status=409, last=ledger.last)
    return Response(game_json(game, ledger), status=201 if receipt is Receipt.ADDED else 200)


@extend_schema(
    request=serializers.SettlementSerializer, parameters=[SCORING_KEY], responses=GameSerializer
)
@api_view(["POST"])
@permission_classes([AllowAny])
def settle(request: Request, game_id: UUID) -> Response:
    """Settle the game's `clash`. Settling it again changes nothing."""
    with _changing(request, game_id) as game:
        sent = _read(serializers.SettlementSerializer, request)
        services.settle_clash(
            game,
            sent["id"],
            Choice(sent["choice"]),
            by=actor_of(request),
            through=sent.get("through"),
            seen=sent.get("seen"),
        )
    return Response(game_json(game))


@extend_schema(
    request=serializers.SeatingSerializer, parameters=[SCORING_KEY], responses=GameSerializer
)
@api_view(["POST"])
@permission_classes([AllowAny])
def seating(request: Request, game_id: UUID) -> Response:
    """Say who dealt first and how the deal passes."""
    with _changing(request, game_id) as game:
        sent = _read(serializers.SeatingSerializer, request)
        services.set_seating(
            game, sent["seating"], by=actor_of(request), dealer_change=sent.get("dealer_change")
        )
    return Response(game_json(game))


def _read(shape: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    return dict(_reader(shape).run_validation(request.data))


@cache
def _reader(shape: type[serializers.Serializer]) -> serializers.Serializer:
    """It keeps nothing of what it reads, and making one copies every field."""
    return shape()


@contextmanager
def _changing(request: Request, game_id: UUID) -> Iterator[Game]:
    """The services check access, so only a refusal has to ask whether the game is hidden."""
    try:
        yield game_or_404(game_id)
    except (PermissionDenied, APIException):
        readable_game(request, game_id)
        raise
