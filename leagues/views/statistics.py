"""The statistics of a club and of a season, and each night's recap."""

from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from leagues.access import club_page
from leagues.display.recap import nights_played, recap_of
from leagues.models import Club, Competition
from leagues.services.figures.statistics import overview_of
from leagues.templatetags.statistics import Directory

_PLAYERS_A_PAGE = 100


@require_safe
@club_page
def club_statistics(request: HttpRequest, club: Club) -> HttpResponse:
    return render(request, "leagues/statistics/club.html", _overview(request, club, club))


@require_safe
@club_page
def season_statistics(request: HttpRequest, competition: Competition) -> HttpResponse:
    context = _overview(request, competition.club, competition)
    context |= {"competition": competition, "nights": nights_played(competition)}
    return render(request, "leagues/statistics/season.html", context)


@require_safe
@club_page
def recap(request: HttpRequest, competition: Competition, night: date) -> HttpResponse:
    found = get_object_or_404(competition.nights, date=night)
    context = {"competition": competition, "night": found, "recap": recap_of(found)}
    message = render_to_string("leagues/statistics/recap.txt", context).strip()
    return render(request, "leagues/statistics/recap.html", context | {"message": message})


def _overview(request: HttpRequest, club: Club, scope: Club | Competition) -> dict[str, object]:
    figures = overview_of(scope)
    page = Paginator(figures.players, _PLAYERS_A_PAGE).get_page(request.GET.get("page"))
    return {"club": club, "overview": figures, "page": page, "directory": Directory(club)}
