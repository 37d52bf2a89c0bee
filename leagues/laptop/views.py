"""A laptop's own pages. A hosted site has none of them."""

from datetime import timedelta
from functools import partial, wraps
from typing import Any
from zoneinfo import ZoneInfo

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from leagues.backups.downloads import needs_backup
from leagues.core.access import View, own_clubs
from leagues.core.printed import forget_printing, note_printing, outdated_printing
from leagues.core.views import actor, done
from leagues.laptop.passwords import ResetForm, reset_password
from leagues.laptop.queries import Copy, list_copies, present_contents
from leagues.laptop.restoring import DAMAGED, restore_copy
from leagues.models import Club
from pitchleague.accounts.at_laptop import is_at_laptop
from pitchleague.accounts.signup import first_organiser_path
from pitchleague.plumbing import hall
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal
from scoring.models import Hand
from scoring.polling import fragment, fragment_response


def laptop_page(view: View) -> View:
    @wraps(view)
    def page(request: HttpRequest, **rest: Any) -> Any:
        if not settings.HALL:
            raise Http404
        return view(request, **rest)

    return page


def at_laptop_only(view: View) -> View:
    """For what reaches every club and account, and so is no one club's owner's to do."""

    @laptop_page
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, **rest: Any) -> Any:
        if not is_at_laptop(request):
            return render(request, "leagues/laptop/elsewhere.html", status=403)
        return view(request, **rest)

    return page


@laptop_page
@login_required
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    url = hall.hall_url()
    others = [(each.name, each.url) for each in hall.networks() if each.url != url]
    state = url, others, hall.phones_at(url)
    if "live" in request.GET:
        return fragment_response(request, "laptop", state, partial(_address, *state))
    clubs = own_clubs(request)
    context = {
        "live": fragment("laptop", state, partial(_address, *state)),
        "url": url,
        "outdated": outdated_printing(clubs),
        "backups": [(club, needs_backup(club)) for club in clubs],
    }
    return render(request, "leagues/laptop/overview.html", context)


@laptop_page
@login_required
@never_cache
@require_safe
def poster(request: HttpRequest) -> HttpResponse:
    """It leads to one of the organiser's clubs, since the home page lists none by default."""
    clubs = own_clubs(request)
    club = next((c for c in clubs if request.GET.get("club", c.slug) == c.slug), None)
    try:
        again = f"{request.path}?club={club.slug}" if club else request.path
        note_printing(club, "The hall’s poster", again)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("laptop")
    path = "/"
    if club:
        path = club.url("club") if club.is_public else club.url("private-link", club.link_key)
    link = public_link(request, path)
    context = {"shown": club, "clubs": clubs, "link": link, "code": _code(link)}
    return render(request, "leagues/laptop/poster.html", context)


@laptop_page
@login_required
@require_POST
def forget_printed(request: HttpRequest) -> HttpResponse:
    for printed in outdated_printing(own_clubs(request)):
        if printed.note == request.POST.get("note"):
            forget_printing(printed)
    return redirect("laptop")


@at_laptop_only
@login_required
@require_safe
def copies(request: HttpRequest) -> HttpResponse:
    zone = _time_zone()
    listed = [(copy, _when(copy, zone)) for copy in list_copies()]
    context = {"copies": listed, "present": present_contents()}
    return render(request, "leagues/laptop/copies.html", context)


@at_laptop_only
@login_required
def restore(request: HttpRequest, name: str) -> HttpResponse:
    copy = next((each for each in list_copies() if each.path.stem == name), None)
    if not (copy and copy.contents):
        messages.error(request, DAMAGED if copy else "That copy is no longer kept. Choose another.")
        return redirect("laptop-copies")
    when = _when(copy, _time_zone())
    if request.method != "POST":
        since = timezone.now() - timedelta(minutes=hall.RECENT_MINUTES)
        playing = Hand.objects.filter(game__finished=False, at__gt=since).exists()
        context = {"copy": copy, "when": when, "present": present_contents(), "playing": playing}
        return render(request, "leagues/laptop/restore.html", context)
    try:
        restore_copy(copy, when=when, seen=request.POST.get("seen", ""), by=actor(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    undo = "To undo that, choose the newest copy marked “Before going back to another copy”."
    return done(request, reverse("laptop-copies"), f"Everything is as it was on {when}. {undo}")


@at_laptop_only
@sensitive_post_parameters("password")
def password(request: HttpRequest) -> HttpResponse:
    if first_account := first_organiser_path():
        return redirect(first_account)
    form = ResetForm(request.POST or None)
    if not form.is_valid():
        return render(request, "leagues/laptop/password.html", {"form": form})
    reset_password(**form.cleaned_data)
    account = form.cleaned_data["account"]
    login(request, account, backend="django.contrib.auth.backends.ModelBackend")
    said = f"You are signed in as {account.email}, with your new password. Other devices are not."
    return done(request, settings.LOGIN_REDIRECT_URL, said)


def _address(url: str | None, others: list[tuple[str, str]], phones: int) -> str:
    context = {
        "url": url,
        "code": url and _code(url),
        "others": [(name, other, _code(other)) for name, other in others],
        "phones": phones,
        "minutes": hall.RECENT_MINUTES,
    }
    return render_to_string("leagues/laptop/_address.html", context)


def _code(link: str) -> str:
    return segno.make_qr(link).svg_data_uri(scale=6, light="#fff")


def _time_zone() -> str | None:
    return Club.objects.order_by("pk").values_list("time_zone", flat=True).first()


def _when(copy: Copy, zone: str | None) -> str:
    """A laptop's clubs are in one place. With no club, the time is marked as UTC."""
    taken = copy.taken.astimezone(ZoneInfo(zone or "UTC"))
    return date_format(taken, r"l, M j, Y \a\t g:i A") + ("" if zone else " UTC")
