from django.urls import path

from scoring.api import games, offline_games
from scoring.api.score import score_document

urlpatterns = [
    path("score/", score_document, name="api-score"),
    path("games/", games.games, name="api-games"),
    path("games/<uuid:game_id>/", games.game, name="api-game"),
    path("games/<uuid:game_id>/start/", offline_games.start, name="api-start"),
    path("games/<uuid:game_id>/hands/", games.hands, name="api-hands"),
    path("games/<uuid:game_id>/settle/", games.settle, name="api-settle"),
    path("games/<uuid:game_id>/seating/", games.seating, name="api-seating"),
]
