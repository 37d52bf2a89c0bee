"""The pad's page and scripts, and what makes them an app that installs under https."""

import json
from functools import cache
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from scoring.documents import house_rules
from scoring.engine import PRESETS
from scoring.joined_scripts import joined
from scoring.quick import QuickGameForm, unnamed_sides

_STATIC = Path(__file__).resolve().parent.parent / "static"
_FELT, _PAPER = "#14503a", "#f5efe1"


# Each is served as one file, with all that it imports.
SCRIPTS = {"pad": "pad/main.js", "home": "home.js"}
_A_YEAR = 365 * 24 * 60 * 60
_joined_once = cache(joined)


def shell(game_id: UUID | None = None, **context: object) -> HttpResponse:
    """The pad's page. It is rendered without the request, so only `context` can be personal."""
    context |= {"game_id": game_id, "release": settings.RELEASE}
    return HttpResponse(render_to_string("scoring/pad.html", context))


@require_safe
def script(request: HttpRequest, name: str) -> HttpResponse:
    """Its address names the release, as a static file's does."""
    join = joined if settings.DEBUG else _joined_once
    text = join(_STATIC / "scoring" / SCRIPTS[name])
    response = HttpResponse(text, content_type="text/javascript; charset=utf-8")
    if not settings.DEBUG:
        patch_cache_control(response, public=True, max_age=_A_YEAR, immutable=True)
    return response


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"scoring/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    about = {
        "name": "Pitchleague",
        "short_name": "Pitchleague",
        "description": "Keeps score at Pitch, with or without a signal.",
        "start_url": "/",
        "display": "standalone",
        "theme_color": _FELT,
        "background_color": _PAPER,
        "icons": [{**icon, "purpose": "any maskable"} for icon in icons],
    }
    return JsonResponse(about, content_type="application/manifest+json")


@require_safe
def offline_shell(request: HttpRequest) -> HttpResponse:
    """The pad with no game. It opens the one in its address, or starts one on the phone."""
    presets = {
        key: {
            "rules_name": preset.title,
            "rules": preset.rules.as_json(),
            "house_rules": house_rules(preset.rules),
            "sides": unnamed_sides(preset),
        }
        for key, preset in PRESETS.items()
    }
    return shell(presets=presets, form=QuickGameForm())


@never_cache
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is served from the root because a worker controls only the addresses below its own."""
    plan = {
        "release": settings.RELEASE,
        "shell": reverse("pad-offline"),
        "rules": reverse("presets"),
    }
    worker = json.dumps(static("scoring/worker.js"))
    text = f"self.plan = {json.dumps(plan)};\nimportScripts({worker});\n"
    return HttpResponse(text, content_type="text/javascript")
