"""A club's front page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.access import club_page
from leagues.models import Club


@club_page
def club(request: HttpRequest, club: Club) -> HttpResponse:
    return render(request, "leagues/club_base.html", {"club": club})
