"""The rules pages: how to play, every preset's rules, and any game's."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.engine import PRESETS, Preset
from scoring.example_hand import example_hand
from scoring.sheets import rules_of
from scoring.views.access import readable_game


def preset_or_404(key: str) -> Preset:
    if key not in PRESETS:
        raise Http404
    return PRESETS[key]


@require_safe
def presets(request: HttpRequest) -> HttpResponse:
    return render(request, "scoring/presets.html", {"presets": PRESETS.values()})


@require_safe
def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(request, "scoring/how_to_play.html", {"hand": example_hand()})


@require_safe
def preset_rules(request: HttpRequest, preset: str) -> HttpResponse:
    found = preset_or_404(preset)
    table = f"{found.sides} {'players' if found.players_per_side == 1 else 'pairs'}"
    return render(request, "scoring/preset_rules.html", {"preset": found, "usual_table": table})


@require_safe
def game_rules(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = readable_game(request, game_id)
    return render(request, "scoring/game_rules.html", {"game": game, "rules": rules_of(game)})
