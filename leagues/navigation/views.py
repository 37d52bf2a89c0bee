"""Where signing in leads, and the organiser's lists of clubs and of competitions."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from leagues.core.access import organiser_page, own_clubs
from leagues.core.tonight import tonights_date
from leagues.core.views import render_page
from leagues.models import Club
from leagues.navigation.queries import competitions_by_urgency, next_page, plays_tonight


@require_safe
@login_required
def start(request: HttpRequest) -> HttpResponse:
    """Of several clubs, it opens one only if that alone plays tonight."""
    clubs = own_clubs(request)
    if not clubs:
        return redirect("new-club")
    if len(clubs) > 1:
        clubs = [club for club in clubs if any(map(plays_tonight, competitions_by_urgency(club)))]
    return redirect(next_page(clubs[0]) if len(clubs) == 1 else "your-clubs")


@require_safe
@login_required
def your_clubs(request: HttpRequest) -> HttpResponse:
    return render(request, "leagues/navigation/clubs.html", {"clubs": own_clubs(request)})


@require_safe
@organiser_page
def start_in_club(request: HttpRequest, club: Club) -> HttpResponse:
    return redirect(next_page(club))


@require_safe
@organiser_page
def competitions(request: HttpRequest, club: Club) -> HttpResponse:
    context = {"competitions": competitions_by_urgency(club), "today": tonights_date(club)}
    return render_page(request, club, "navigation/competitions", **context)
