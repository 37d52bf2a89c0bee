"""`POST /api/v1/score/`: the engine over HTTP."""

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework.decorators import api_view, authentication_classes, permission_classes
from rest_framework.exceptions import ParseError
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from scoring.api.engine_schema import GameDocument, GameRefusal, GameResult
from scoring.engine import Code, Refusal, score

EXAMPLE = {
    "rules": "four-point",
    "options": {"target": 21},
    "sides": [["Ann", "Cal"], ["Bea", "Dov"]],
    "hands": [
        {"bidder": "Ann", "bid": 3, "points": {"high": 0, "low": 1, "jack": 0, "game": 0}},
        {"bidder": "Bea", "bid": 4, "taken": [2, 2]},
    ],
}


@extend_schema(
    operation_id="score",
    summary="Score a game document",
    request=GameDocument,
    responses={200: GameResult, 400: GameRefusal},
    examples=[OpenApiExample("Two hands", EXAMPLE, request_only=True)],
)
@api_view(["POST"])
@authentication_classes([])
@permission_classes([AllowAny])
def score_document(request: Request) -> Response:
    """Gives the result of a whole game. Stores nothing and needs no account."""
    try:
        return Response(score(request.data))
    except ParseError as error:
        return Response(Refusal(str(error.detail), code=Code.MALFORMED).as_json(), status=400)
    except Refusal as refusal:
        return Response(refusal.as_json(), status=400)
