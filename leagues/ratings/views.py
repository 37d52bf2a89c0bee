"""The pages of ratings and statistics, and each night's recap."""

from datetime import date
from typing import Literal

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from leagues.clubs.services.clubs import set_rating_spread
from leagues.core.access import club_page, organiser_page
from leagues.core.views import actor, done, submit
from leagues.models import Club, Competition
from leagues.ranking.ratings.skills import POINTS_PER_SKILL, chance_of
from leagues.ratings.forms import PresentForm, SpreadForm
from leagues.ratings.queries import ClubRatings, overview_of
from leagues.ratings.recap import nights_played, recap_of
from leagues.ratings.statistics.charts import Axis
from leagues.ratings.templatetags import PlayerLinks

_ROWS_A_PAGE = 100


@club_page
def ladder(request: HttpRequest, club: Club, kind: Literal["Player", "Pair"]) -> HttpResponse:
    ratings = ClubRatings(club)
    rows = ratings.player_ladder() if kind == "Player" else ratings.pair_ladder()
    page = Paginator(rows, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    axis = Axis.around(row.rating for row in page)
    context = {
        "club": club,
        "kind": kind,
        "lagging": ratings.lagging,
        "as_of": ratings.snapshot.date,
        "page": page,
        "rows": [(row, axis.whisker(row.rating)) for row in page],
        "any_sole_partners": any(row.sole_partner for row in page),
    }
    return render(request, "leagues/ratings/ladder.html", context)


@club_page
def explanation(request: HttpRequest, club: Club) -> HttpResponse:
    gaps = [
        (gap, *(round(100 * chance_of(gap / POINTS_PER_SKILL, hands)) for hands in (6, 12)))
        for gap in (50, 100, 200, 400)
    ]
    return render(request, "leagues/ratings/explained.html", {"club": club, "gaps": gaps})


@club_page
def even_partnerships(request: HttpRequest, club: Club) -> HttpResponse:
    form = PresentForm(request.GET if "player" in request.GET else None, club=club)
    ratings = ClubRatings(club)
    context: dict[str, object] = {"club": club, "form": form, "lagging": ratings.lagging}
    if form.is_valid():
        context["suggested"], context["spare"] = ratings.even_pairs(form.cleaned_data["player"])
    return render(request, "leagues/ratings/partners.html", context)


@organiser_page
def rating_settings(request: HttpRequest, club: Club) -> HttpResponse:
    spread = round(club.rating_prior * POINTS_PER_SKILL)
    form = SpreadForm(request.POST or None, initial={"spread": spread})
    if submit(form, lambda data: set_rating_spread(club, data["spread"], by=actor(request))):
        return done(request, club.url("ratings"), "Saved. Every night is being rated again.")
    return render(request, "leagues/ratings/settings.html", {"club": club, "form": form})


@club_page
def club_statistics(request: HttpRequest, club: Club) -> HttpResponse:
    return render(request, "leagues/ratings/statistics/club.html", _overview(request, club, club))


@club_page
def season_statistics(request: HttpRequest, competition: Competition) -> HttpResponse:
    context = _overview(request, competition.club, competition)
    context |= {"competition": competition, "nights": nights_played(competition)}
    return render(request, "leagues/ratings/statistics/season.html", context)


@club_page
def recap(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    found = get_object_or_404(competition.nights, date=night)
    context = {"competition": competition, "night": found, "recap": recap_of(found)}
    return render(request, "leagues/ratings/statistics/recap.html", context)


def _overview(request: HttpRequest, club: Club, scope: Club | Competition) -> dict[str, object]:
    figures = overview_of(scope)
    page = Paginator(figures.players, _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return {"club": club, "overview": figures, "page": page, "links": PlayerLinks(club)}
