"""The organiser's side of table cards, the night's code and a match's link."""

from uuid import UUID

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from leagues.core.access import organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask
from leagues.matches.forms import TablesForm
from leagues.matches.services import table_cards
from leagues.matches.table_cards_pdf import TableCard, cards_pdf
from leagues.matches.table_keys import left_unfinished, playing_tonight
from leagues.models import Competition, Match, Night
from pitchleague.plumbing.links import public_link
from scoring.engine import Refusal
from scoring.engine.wording import listed

read_or_post = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@organiser_page
@read_or_post
def cards(request: HttpRequest, competition: Competition) -> HttpResponse:
    tables = list(competition.tables.all())
    form = TablesForm(request.POST or None, initial={"count": len(tables) or None})
    if form.is_valid():
        table_cards.add_tables(competition, form.cleaned_data["count"])
        return redirect("table-cards", *competition.address)
    context = {
        "competition": competition,
        "tables": tables,
        "form": form,
        "night": _tonight(competition),
        "set_aside": table_cards.set_aside_games(competition).select_related("game"),
        "code_link": public_link(request, reverse("night-code")),
    }
    return render(request, "leagues/matches/cards.html", context)


@never_cache
@organiser_page
@require_safe
def printed_cards(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Every table's card, or with `?table=` just one."""
    only = request.GET.get("table")
    cards = [
        TableCard(table.number, public_link(request, reverse("table-card", args=[table.key])))
        for table in competition.tables.all()
        if only in (None, str(table.number))
    ]
    if not cards:
        raise Refusal("There are no tables to print yet. Say how many the hall has.")
    code_link = public_link(request, reverse("night-code"))
    pdf = cards_pdf(cards, competition.club.name, competition.name, code_link)
    disposition = f'inline; filename="{competition.slug}-table-cards.pdf"'
    return HttpResponse(
        pdf, content_type="application/pdf", headers={"Content-Disposition": disposition}
    )


@organiser_page
@read_or_post
def revoke_card(request: HttpRequest, competition: Competition, table: int) -> HttpResponse:
    found = get_object_or_404(competition.tables, number=table)
    back = reverse("table-cards", args=competition.address)
    if request.method == "POST":
        table_cards.revoke_card(found, by=actor(request))
        messages.success(request, f"The old card of {found} no longer works. Print its new one.")
        return redirect(back)
    detail = "The printed card, and every phone that scanned it, will stop working at once."
    question = f"Revoke the card of {found}?"
    return ask(request, competition, question, verb="Revoke", back=back, detail=detail, danger=True)


@organiser_page
@read_or_post
def revoke_code(request: HttpRequest, competition: Competition) -> HttpResponse:
    back = reverse("table-cards", args=competition.address)
    if request.method != "POST":
        detail = "Every phone that typed the old code will stop scoring until it has the new one."
        question = "Change the night’s code?"
        return ask(request, competition, question, verb="Change", back=back, detail=detail)
    if night := _tonight(competition):
        table_cards.revoke_code(night, by=actor(request))
    return redirect(back)


@never_cache
@organiser_page
@read_or_post
def match_link(
    request: HttpRequest, competition: Competition, stage: int, match: int
) -> HttpResponse:
    found = get_object_or_404(
        Match, stage__competition=competition, stage__number=stage, number=match
    )
    if request.method == "POST" and "confirmed" not in request.POST:
        detail = "Every phone that opened it will stop scoring until it has the new link."
        question, back = "Revoke this match’s link?", request.path
        return ask(request, competition, question, verb="Revoke", back=back, detail=detail)
    if request.method == "POST":
        table_cards.revoke_link(found, by=actor(request))
        messages.success(request, "The old link no longer works. Send the players this one.")
        return redirect(request.path)
    link = public_link(request, reverse("match-link", args=[found.key]))
    context = {
        "competition": competition,
        "sides": found.sides.prefetch_related("entries"),
        "link": link,
        "code": segno.make(link).svg_data_uri(scale=5, light="#fff"),
    }
    return render(request, "leagues/matches/match_link.html", context)


@organiser_page
@read_or_post
def revoke_removed_link(
    request: HttpRequest, competition: Competition, game_id: UUID
) -> HttpResponse:
    found = get_object_or_404(competition.games, game=game_id)
    back = reverse("table-cards", args=competition.address)
    if request.method == "POST":
        table_cards.revoke_removed_link(found, by=actor(request))
        messages.success(request, "That link no longer works.")
        return redirect(back)
    detail = "Phones that opened it can no longer see its games or send hands for them."
    question = f"Revoke the link of {found.game}?"
    return ask(request, competition, question, verb="Revoke", back=back, detail=detail, danger=True)


@organiser_page
@read_or_post
def play_on(request: HttpRequest, competition: Competition) -> HttpResponse:
    back = reverse("manage", args=competition.address)
    rounds = list(left_unfinished(competition))
    if request.method == "POST" or not rounds:
        if rounds:
            table_cards.play_on_tonight(competition, by=actor(request))
        return redirect(back)
    detail = f"Until 5 a.m. the table cards will open the games of {listed(map(str, rounds))}."
    return ask(request, competition, "Play on tonight?", verb="Play on", back=back, detail=detail)


def _tonight(competition: Competition) -> Night | None:
    """The night whose games the cards open now or, failing that, the next."""
    today, nights = tonights_date(competition.club), competition.nights
    playing = nights.filter(pk__in=playing_tonight(competition).values("night"))
    return (
        playing.filter(date=today).first()
        or playing.last()
        or nights.filter(date__gte=today).first()
    )
