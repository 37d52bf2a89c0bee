"""The ladders, what a rating means, suggested partnerships and the organiser's setting."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from leagues.access import club_page, organiser_page
from leagues.forms.ratings import PresentForm, SpreadForm
from leagues.models import Club
from leagues.ranking.ratings.skills import POINTS_PER_SKILL, chance_of
from leagues.services.club.clubs import set_rating_spread
from leagues.services.figures.ladders import ClubRatings, Rung
from leagues.statistics.charts import Axis
from leagues.views.asking import actor

_RUNGS_A_PAGE = 100


@require_safe
@club_page
def player_ladder(request: HttpRequest, club: Club) -> HttpResponse:
    ratings = ClubRatings.of(club)
    return _ladder(request, ratings, ratings.player_ladder(), "Player")


@require_safe
@club_page
def pair_ladder(request: HttpRequest, club: Club) -> HttpResponse:
    ratings = ClubRatings.of(club)
    return _ladder(request, ratings, ratings.pair_ladder(), "Pair")


@require_safe
@club_page
def explanation(request: HttpRequest, club: Club) -> HttpResponse:
    gaps = [
        (gap, *(round(100 * chance_of(gap / POINTS_PER_SKILL, hands)) for hands in (6, 12)))
        for gap in (50, 100, 200, 400)
    ]
    return render(request, "leagues/ratings/explained.html", {"club": club, "gaps": gaps})


@require_safe
@club_page
def even_partnerships(request: HttpRequest, club: Club) -> HttpResponse:
    form = PresentForm(request.GET if "player" in request.GET else None, club=club)
    ratings = ClubRatings.of(club)
    suggestion = ratings.even_pairs(form.cleaned_data["player"]) if form.is_valid() else None
    context = {"club": club, "form": form, "lagging": ratings.lagging, "suggestion": suggestion}
    return render(request, "leagues/ratings/partners.html", context)


@organiser_page
def rating_settings(request: HttpRequest, club: Club) -> HttpResponse:
    spread = round(club.rating_prior * POINTS_PER_SKILL)
    form = SpreadForm(
        request.POST if request.method == "POST" else None, initial={"spread": spread}
    )
    if form.is_valid():
        set_rating_spread(club, form.cleaned_data["spread"], by=actor(request))
        messages.success(request, "Saved. Every night is being rated again.")
        return redirect("ratings", club.slug)
    return render(request, "leagues/ratings/settings.html", {"club": club, "form": form})


def _ladder(
    request: HttpRequest, ratings: ClubRatings, ladder: list[Rung], kind: str
) -> HttpResponse:
    page = Paginator(ladder, _RUNGS_A_PAGE).get_page(request.GET.get("page"))
    axis = Axis.around(rung.rating for rung in page)
    context = {
        "club": ratings.club,
        "kind": kind,
        "lagging": ratings.lagging,
        "as_of": ratings.snapshot.date,
        "page": page,
        "rows": [(rung, axis.whisker(rung.rating)) for rung in page],
        "any_twins": any(rung.twin for rung in page),
    }
    return render(request, "leagues/ratings/ladder.html", context)
