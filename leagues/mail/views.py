"""Stopping email, and the organiser's pages for mail and links."""

from typing import NamedTuple

import segno
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from leagues.core.access import organiser_page
from leagues.core.names import in_name_order
from leagues.core.printed import note_printing
from leagues.core.views import actor, ask, confirmed, done, render_page
from leagues.mail import links
from leagues.mail.queries import recent_mailings
from leagues.mail.services import can_send_mail, set_stopped
from leagues.models import Club, Mailbox, Player
from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.resending import safe_to_repeat

_SLIPS_A_PAGE = 48


class Slip(NamedTuple):
    player: Player
    link: str

    @property
    def code(self) -> str:
        # Choosing the best mask would take most of the page's time.
        return segno.make_qr(self.link, mask=0).svg_data_uri(scale=3, light="#fff")


@safe_to_repeat
@csrf_exempt  # A mail program's one-click POST has no token. The key is the secret.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def stop_mail(request: HttpRequest, key: str) -> HttpResponse:
    mailbox = get_object_or_404(Mailbox, key=key, club__hidden_at=None)
    if request.method == "POST":
        set_stopped(mailbox, stopped="resume" not in request.POST)
        if "List-Unsubscribe" not in request.POST:  # RFC 8058 forbids redirecting that one.
            return redirect(request.path)
    return render(request, "leagues/mail/stop.html", {"mailbox": mailbox})


@organiser_page
def club_mail(request: HttpRequest, club: Club) -> HttpResponse:
    context = {"mailings": recent_mailings(club), "can_send_mail": can_send_mail()}
    return render_page(request, club, "mail/sent", **context)


@organiser_page
def personal_links(request: HttpRequest, club: Club) -> HttpResponse:
    players = in_name_order(club.players.filter(retired=False))
    page = Paginator(players, _SLIPS_A_PAGE).get_page(request.GET.get("page"))
    return render_page(
        request, club, "mail/links", slips=_slips(request, club, list(page)), page=page
    )


@organiser_page
def personal_link(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player, retired=False)
    return render_page(
        request, club, "mail/links", slips=_slips(request, club, [found]), player=found
    )


@organiser_page
def replace_link(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player, retired=False)
    question, back = f"Replace the link of {found}?", club.url("personal-link", found.pk)
    if confirmed(request, question):
        links.replace_link(found, by=actor(request))
        return done(request, back, f"The old link no longer works. Give {found} this one.")
    detail = "The old one stops working at once, on paper and in emails. Nobody else’s changes."
    return ask(request, club, question, detail, verb="Replace", back=back, danger=True)


def _slips(request: HttpRequest, club: Club, players: list[Player]) -> list[Slip]:
    shown, active = [one.pk for one in players], club.players.filter(retired=False)
    again = club.url("personal-links")
    note_printing(club, "Personal links", again, shown, among=active.values_list("pk", flat=True))
    paths = links.personal_paths(players)
    return [Slip(player, public_link(request, paths[player])) for player in players]
