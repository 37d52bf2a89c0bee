"""The log of every change, newest first."""

from zoneinfo import ZoneInfo

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from leagues.access import organiser_page
from leagues.models import Club, Competition

_A_PAGE = 100


@organiser_page
def log(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    club, kind = (scope, "club") if isinstance(scope, Club) else (scope.club, "competition")
    changes = scope.changes.select_related("competition")
    changes = changes.prefetch_related("mentions__player", "mentions__entry")
    context = {
        kind: scope,
        "layout": f"leagues/{kind}_desk.html",
        "page": Paginator(changes, _A_PAGE).get_page(request.GET.get("page")),
    }
    with timezone.override(ZoneInfo(club.time_zone)):
        return render(request, "leagues/setup/log.html", context)
