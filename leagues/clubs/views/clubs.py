"""A club's front page, its founding and its settings."""

from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from leagues.backups.services.safety_copies import KEPT_DAYS
from leagues.clubs.forms import ClubForm, TypeTheNameForm
from leagues.clubs.queries import competitions_of
from leagues.clubs.services import clubs
from leagues.core.access import club_page, organiser_page, owner_page, remember_link, role_in
from leagues.core.confirm import actor, ask, refusals_on
from leagues.models import Club, Competition, Membership
from pitchleague.plumbing.links import public_link


@login_required
def new_club(request: HttpRequest) -> HttpResponse:
    form = ClubForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(clubs.create_club(owner=actor(request).user, **form.cleaned_data))
    return render(request, "leagues/clubs/new_club.html", {"form": form})


@club_page
def front_page(request: HttpRequest, club: Club) -> HttpResponse:
    competitions = competitions_of(club)
    context = {
        "club": club,
        "current": [competition for competition in competitions if not competition.archived],
        "past": [competition for competition in competitions if competition.archived],
        "today": club.today(),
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
    if form.is_valid():
        with refusals_on(form):
            clubs.update_club(club, by=actor(request), **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("club-settings", club.slug)
    private = reverse("private-link", args=[club.slug, club.link_key])
    context = {
        "club": club,
        "form": form,
        "link": public_link(request, club.get_absolute_url() if club.is_public else private),
        "owns": role_in(club, request) == Membership.Role.OWNER,
    }
    return render(request, "leagues/clubs/club_settings.html", context)


@require_POST
@owner_page
def listing(request: HttpRequest, club: Club) -> HttpResponse:
    clubs.set_listed(club, request.POST.get("listed") == "yes", by=actor(request))
    messages.success(request, "The club is listed." if club.is_listed else "The club is unlisted.")
    return redirect("club-settings", club.slug)


@organiser_page
def revoke_private_link(request: HttpRequest, club: Club) -> HttpResponse:
    back = reverse("club-settings", args=[club.slug])
    if request.method == "POST":
        clubs.revoke_private_link(club, by=actor(request))
        messages.success(request, "The old link no longer works. Share the new one.")
        return redirect(back)
    detail = "The old link stops working at once, for everyone who has it and in their calendars."
    question = "Replace the private link?"
    return ask(request, club, question, detail=detail, verb="Replace it", back=back, danger=True)


@owner_page
def delete_club(request: HttpRequest, club: Club) -> HttpResponse:
    form = TypeTheNameForm(request.POST or None, expected=club.name)
    if form.is_valid():
        clubs.delete_club(club)
        messages.success(request, f"{club} has been deleted. Its safety copy is listed below.")
        return redirect("restore-club")
    return ask(
        request,
        club,
        f"Delete {club}?",
        detail="Every player, season and score sheet goes with it. You can bring it back "
        f"from a safety copy for {KEPT_DAYS} days.",
        form=form,
        verb="Delete the club",
        back=reverse("club-settings", args=[club.slug]),
        danger=True,
    )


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
        return render(request, "leagues/clubs/log.html", context)
