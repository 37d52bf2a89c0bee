"""“Ask the referee”, for a preset, a game or any other rule set. It stores nothing."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.engine import PRESETS, Rules
from scoring.engine.seating import Seating
from scoring.models import Game
from scoring.quick import is_unnamed, partners_named
from scoring.referee.forms import (
    BidForm,
    RefereedTable,
    numbered_table,
    table_shapes,
    usual_shape,
    with_partners,
)
from scoring.referee.hand import whole_hand
from scoring.referee.trick import one_trick
from scoring.sheets import rules_of
from scoring.views.access import readable_game
from scoring.views.rules import preset_or_404


@require_safe
def referee(request: HttpRequest) -> HttpResponse:
    preset = preset_or_404(request.GET.get("rules") or next(iter(PRESETS)))
    return referee_for(
        request,
        preset.rules,
        rules_name=preset.title,
        rules_url=reverse("preset-rules", args=[preset.key]),
        presets=PRESETS.values(),
        preset=preset.key,
    )


@require_safe
def game_referee(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The pad may say who dealt and bid, and is handed the settled line after its `#`."""
    game = readable_game(request, game_id)
    rules = rules_of(game)
    seating = Seating.of(rules, game.sides)
    table = RefereedTable(rules, seating, tuple(seating.seats[seat] for seat in game.seating))
    context: dict[str, Any] = {
        "rules_name": game.rules_name,
        "rules_url": reverse("game-rules", args=[game.pk]),
        "pad_url": reverse("pad", args=[game.pk]),
    }
    prefix = f"{len(game.sides)}x"
    shapes = {key: text for key, text in table_shapes(rules).items() if key.startswith(prefix)}
    if not game.hosted and len(game.sides[0]) == 1 and len(shapes) > 1:
        shape = request.GET.get("table", "")
        if known := shape if shape in shapes else _shape_by_names(game, rules, shapes):
            context |= {"shapes": shapes, "shape": known}
            table = with_partners(table, known)
        else:
            table = replace(table, possible_shapes=shapes)
    return _page(request, table, "hand" if request.GET.get("bidder") else "trick", context)


def _shape_by_names(game: Game, rules: Rules, shapes: dict[str, str]) -> str | None:
    """The table at which each side has one name. None if that could be a player's or a team's."""
    usual, alone = usual_shape(rules), f"{len(game.sides)}x1"
    named = f"{len(game.sides)}x{partners_named(game)}"
    if named != alone and named in shapes:
        return named
    if usual == alone or usual not in shapes:
        return alone
    return usual if is_unnamed(game) else None


def referee_for(request: HttpRequest, rules: Rules, **context: Any) -> HttpResponse:
    """The page for rules that belong to no game. Give it `rules_name` and `rules_url`."""
    shapes = table_shapes(rules)
    shape = request.GET.get("table", "")
    shape = shape if shape in shapes else usual_shape(rules)
    context |= {"shapes": shapes, "shape": shape}
    return _page(request, numbered_table(rules, shape), "trick", context)


def _page(
    request: HttpRequest, table: RefereedTable, usual: str, context: dict[str, Any]
) -> HttpResponse:
    asked = {name: request.GET.get(name, "") for name in request.GET}
    about = "hand" if asked.get("about", usual) == "hand" else "trick"
    context |= {"about": about, "rules": table.rules}
    kept = {"about": about, "rules": context.get("preset"), "table": context.get("shape")}
    if about == "trick":
        trick = one_trick(table.rules, asked)
        context["trick"] = trick
        kept |= {"trump": trick.trump, "cards": trick.tapped}
    elif (form := _bid_form(table, asked)).is_valid():
        hand = whole_hand(table, form.line(), asked)
        context["hand"] = hand
        kept |= {**form.cleaned_data, "cards": hand.tapped}
        if hand.settlement:
            context["line"] = quote(json.dumps(hand.settlement.line), safe="")
    else:
        context["form"] = form
        kept["cards"] = asked.get("cards", "")
    context["kept"] = {name: value for name, value in kept.items() if value is not None}
    return render(request, "scoring/referee/page.html", context)


def _bid_form(table: RefereedTable, asked: dict[str, str]) -> BidForm:
    """Bound once it has been sent, or when the pad has already answered all of it."""
    form = BidForm(table, asked)
    needed = [name for name in form.fields if name != "trump"]
    sent = "cards" in asked or (form.is_valid() and all(asked.get(name) for name in needed))
    return form if sent and "change" not in asked else BidForm(table, None, initial=asked)
