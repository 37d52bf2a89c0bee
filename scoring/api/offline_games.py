"""Tells the server of a quick game that a phone started by itself."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from pitchleague.plumbing.cookies import set_lasting_cookie
from scoring.api.serializers import GameSerializer, OfflineGameSerializer
from scoring.documents import game_json
from scoring.engine import resolve_rules
from scoring.quick import BY_TITLE
from scoring.services.games import new_game
from scoring.services.offline_games import check_phones_id, receive_game, started_at
from scoring.views.access import PHONE_COOKIE, actor_of
from scoring.views.entering import phone_cookie


@extend_schema(request=OfflineGameSerializer, responses={200: GameSerializer, 201: GameSerializer})
@api_view(["POST"])
@permission_classes([AllowAny])
def start(request: Request, game_id: UUID) -> Response:
    """Start a quick game under the sender's own id, a version 8 UUID. 200 if it is there."""
    check_phones_id(game_id)
    body = OfflineGameSerializer(data=request.data)
    body.is_valid(raise_exception=True)
    sent, cookie = body.validated_data, phone_cookie(request)
    name = sent["rules_name"] if sent["rules_name"] in BY_TITLE else "House rules"
    game = new_game(resolve_rules(sent["rules"]), sent["sides"], rules_name=name, hosted=False)
    game.pk, game.key, game.created_at = game_id, sent["key"], started_at(sent["age"])
    game, is_new = receive_game(
        game, seating=sent["seating"], follows=sent["follows"], phone=actor_of(request).phone
    )
    response = Response(game_json(game), status=201 if is_new else 200)
    set_lasting_cookie(request, response, PHONE_COOKIE, cookie)
    return response
