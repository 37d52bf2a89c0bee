"""Starting a club, and its front page, settings and log."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from leagues.clubs.forms import ClubForm
from leagues.clubs.services import clubs
from leagues.core.access import club_page, is_owner, organiser_page, owner_page, remember_link
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, confirmed, desk_context, done, signed_in_user, submit
from leagues.models import Club, Competition, Match
from pitchleague.plumbing.links import public_link

_CHANGES_A_PAGE = 100


@login_required
def new_club(request: HttpRequest) -> HttpResponse:
    form = ClubForm(request.POST or None)
    if club := submit(form, lambda data: clubs.create_club(owner=signed_in_user(request), **data)):
        return redirect(club.result)
    return render(request, "leagues/clubs/new_club.html", {"form": form})


@club_page
def front_page(request: HttpRequest, club: Club) -> HttpResponse:
    today = tonights_date(club)
    upcoming = Match.objects.filter(stage__competition=OuterRef("pk"), night__date__gte=today)
    dates = upcoming.exclude(status=Match.Status.FINISHED).order_by("night__date")
    competitions = club.competitions.annotate(
        entry_count=Count("entries"), next_night=Subquery(dates.values("night__date")[:1])
    ).order_by("-created_at", "-id")
    context = {
        "club": club,
        "current": [competition for competition in competitions if not competition.archived],
        "past": [competition for competition in competitions if competition.archived],
        "today": today,
    }
    return render(request, "leagues/clubs/club.html", context)


def follow_private_link(request: HttpRequest, club: str, key: str) -> HttpResponse:
    """Swap the key for a cookie, so that it stays out of the address bar from here on."""
    found = get_object_or_404(Club, slug=club)
    if not constant_time_compare(key, found.link_key):
        raise Http404
    response = redirect(found.competitions.filter(slug=request.GET.get("to")).first() or found)
    remember_link(found, request, response)
    return response


@organiser_page
def settings(request: HttpRequest, club: Club) -> HttpResponse:
    form = ClubForm(request.POST or None, initial=vars(club))
    if submit(form, lambda data: clubs.update_club(club, by=actor(request), **data)):
        return done(request, club.url("club-settings"), "Saved.")
    path = club.url("club") if club.is_public else club.url("private-link", club.link_key)
    link, owns = public_link(request, path), is_owner(club, request)
    context = {"club": club, "form": form, "link": link, "owns": owns}
    return render(request, "leagues/clubs/club_settings.html", context)


@require_POST
@owner_page
def listing(request: HttpRequest, club: Club) -> HttpResponse:
    clubs.set_listed(club, request.POST.get("listed") == "yes", by=actor(request))
    message = "The club is listed." if club.is_listed else "The club is unlisted."
    return done(request, club.url("club-settings"), message)


@organiser_page
def revoke_private_link(request: HttpRequest, club: Club) -> HttpResponse:
    question, back = "Replace the private link?", club.url("club-settings")
    if confirmed(request, question):
        clubs.revoke_private_link(club, by=actor(request))
        return done(request, back, "The old link no longer works. Share the new one.")
    detail = "The old link stops working at once, for everyone who has it and in their calendars."
    return ask(request, club, question, detail, verb="Replace it", back=back, danger=True)


@organiser_page
def log(request: HttpRequest, scope: Club | Competition) -> HttpResponse:
    club = scope if isinstance(scope, Club) else scope.club
    changes = scope.changes.select_related("competition")
    changes = changes.prefetch_related("mentions__player", "mentions__entry")
    page = Paginator(changes, _CHANGES_A_PAGE).get_page(request.GET.get("page"))
    with timezone.override(club.time_zone):
        return render(request, "leagues/clubs/log.html", {**desk_context(scope), "page": page})
