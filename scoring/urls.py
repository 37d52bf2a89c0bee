from django.conf import settings
from django.urls import include, path

from scoring.views import home, installing, pad, plain, watching

game = [
    path("", watching.game_page, name="game"),
    path("live/", watching.game_fragment, name="game-fragment"),
    path("pad/", pad.pad, name="pad"),
    path("pad/state/", pad.pad_state, name="pad-state"),
    path("form/", plain.plain_pad, name="pad-form"),
    path("review/", plain.review, name="game-review"),
    path("confirm/", pad.confirm, name="game-confirm"),
    path("next/", pad.next_game, name="game-next"),
    path("share/", home.share, name="game-share"),
    path("revoke/", home.revoke, name="game-revoke"),
]

scripts = [
    path(f"{name}.js", installing.script, {"name": name}, name=f"{name}-script")
    for name in installing.SCRIPTS
]

urlpatterns = [
    path("", home.home, name="home"),
    path("g/new/", home.new_game, name="new-game"),
    path("g/offline/", installing.offline_shell, name="pad-offline"),
    path("g/<uuid:game_id>/", include(game)),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("worker.js", installing.service_worker, name="service-worker"),
    path(f"static/{settings.RELEASE}/scoring/joined/", include(scripts)),
    path("", include("scoring.rules_urls")),
]
