"""The home page, and starting, naming and sharing a quick game."""

from datetime import timedelta
from uuid import UUID

import segno
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.resending import once_within
from pitchleague.plumbing.throttles import ANONYMOUS_WRITES
from scoring import services
from scoring.engine import PRESETS, Refusal
from scoring.host import Access
from scoring.models import Game
from scoring.quick import NamesForm, QuickGameForm, remembered, tally
from scoring.rules_form import HouseRulesForm
from scoring.services.access import Visitor, revoke_link
from scoring.views.access import actor_of, readable_game
from scoring.views.entering import enter
from scoring.wording import score_text

GAMES_ON_A_PAGE = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    phone = actor_of(request).phone
    scored = Game.objects.filter(scorers__phone=phone).order_by("-created_at", "pk")
    scored = scored if phone else scored.none()
    page = Paginator(scored, GAMES_ON_A_PAGE).get_page(request.GET.get("page"))
    latest = scored.filter(hosted=False).first()
    preset = next((k for k, p in PRESETS.items() if latest and p.title == latest.rules_name), None)
    context = {
        "form": QuickGameForm(initial={"preset": preset}),
        "games": [(game, score_text(game.score) or "No score") for game in page],
        "page": page,
        "tally": tally(latest) if latest and not page.has_previous() else [],
    }
    return render(request, "scoring/home.html", context)


@once_within(timedelta(minutes=1))
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def new_game(request: HttpRequest) -> HttpResponse:
    """The home page posts just a preset. This page adds names and house rules to it."""
    chosen = request.POST.get("preset") or request.GET.get("preset", "")
    preset = PRESETS.get(chosen) or next(iter(PRESETS.values()))
    if "more" in request.POST:
        return redirect(f"{request.path}?preset={preset.key}")
    names, rules = "", preset.rules
    if "afresh" not in request.GET and (request.method != "POST" or "house" in request.POST):
        names, rules = remembered(actor_of(request).phone, preset)
    form = QuickGameForm(request.POST or None, initial={"preset": preset.key, "players": names})
    house = HouseRulesForm(request.POST if "house" in request.POST else None, rules=rules)
    if form.is_valid() and (house.is_valid() or not house.is_bound):
        try:
            game = services.start_game(house.rules, form.sides(), rules_name=preset.title)
        except Refusal as refusal:
            form.add_error("players", refusal.message)
        else:
            return enter(request, game, game.key)
    context = {"form": form, "house": house, "preset": preset}
    context |= {"same_names": bool(names), "same_rules": rules != preset.rules}
    return render(request, "scoring/new_game.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def share(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """A quick game's names, and the link that lets a second phone in."""
    game = _own_quick_game(request, game_id)
    form = NamesForm(game, request.POST or None)
    if form.is_valid():
        try:
            services.rename_seats(game, form.sides())
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            return redirect("pad", game.pk)
    link = public_link(request, game.get_scoring_url())
    context = {
        "game": game,
        "form": form,
        "link": link,
        "code": segno.make(link).svg_data_uri(scale=5, light="#fff"),
        "watch_link": public_link(request, game.get_absolute_url()),
    }
    return render(request, "scoring/share.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def revoke(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = _own_quick_game(request, game_id)
    back = reverse("game-share", args=[game.pk])
    if request.method == "POST":
        revoke_link(game, by=actor_of(request))
        messages.success(request, "The old link no longer works, and only this phone can score.")
        return redirect(back)
    context = {
        "question": "Stop other phones from scoring?",
        "detail": "The scoring link will change. They can still watch.",
        "verb": "Stop them",
        "back": back,
    }
    return render(request, "confirm.html", context)


def _own_quick_game(request: HttpRequest, game_id: UUID) -> Game:
    game = readable_game(request, game_id)
    if game.hosted:
        raise Http404
    Visitor(game, actor_of(request)).require(Access.MANAGE)
    return game
