"""The addresses of the rules pages and the referee."""

from django.urls import path

from scoring.views import referee, rules

urlpatterns = [
    path("rules/", rules.presets, name="presets"),
    path("rules/how-to-play/", rules.how_to_play, name="how-to-play"),
    path("rules/<slug:preset>/", rules.preset_rules, name="preset-rules"),
    path("rules/game/<uuid:game_id>/", rules.game_rules, name="game-rules"),
    path("referee/", referee.referee, name="referee"),
    path("referee/game/<uuid:game_id>/", referee.game_referee, name="game-referee"),
]
