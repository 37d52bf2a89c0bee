"""What makes the pad an app that installs and opens offline. Browsers use it only under https."""

import json
from functools import cache
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

_STATIC = Path(__file__).resolve().parent.parent / "static"
_FELT, _PAPER = "#14503a", "#f5efe1"


@cache
def _pad_modules() -> list[str]:
    """Every script of the pad, so that a page can fetch them all in one round trip."""
    names = sorted(path.name for path in (_STATIC / "scoring" / "pad").glob("*.js"))
    return [static("scoring/heartbeat.js"), *(static(f"scoring/pad/{name}") for name in names)]


def shell(game_id: UUID | None = None) -> HttpResponse:
    """The pad's page. It is rendered without the request, so it can hold nothing personal."""
    context = {"game_id": game_id, "modules": _pad_modules(), "release": settings.RELEASE}
    return HttpResponse(render_to_string("scoring/pad.html", context))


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
    """The pad with no game. It opens the one in its address, or lists those on the phone."""
    return shell()


@never_cache
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """It is served from the root because a worker controls only the addresses below its own."""
    others = [
        "site.css",
        "icon.svg",
        "scoring/sheet.css",
        "scoring/pad.css",
        "scoring/entry.css",
        "scoring/fallback.js",
    ]
    plan = {
        "release": settings.RELEASE,
        "shell": reverse("pad-offline"),
        "files": [*_pad_modules(), *map(static, others)],
    }
    worker = json.dumps(static("scoring/worker.js"))
    script = f"self.plan = {json.dumps(plan)};\nimportScripts({worker});\n"
    return HttpResponse(script, content_type="text/javascript")
