"""The club's list of players, and an organiser's changes to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from leagues.clubs.forms import AddPlayersForm, MergeForm, PlayerForm
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.clubs.services.players import (
    add_to_club,
    is_removable,
    merge_players,
    remove_player,
    update_player,
)
from leagues.core.access import club_page, organiser_page, owner_page, role_in
from leagues.core.confirm import actor, ask, refusals_on
from leagues.models import Club, Membership
from scoring.engine import Refusal


@club_page
def directory(request: HttpRequest, club: Club) -> HttpResponse:
    return render(request, "leagues/clubs/directory.html", _everyone(club))


@organiser_page
def manage(request: HttpRequest, club: Club) -> HttpResponse:
    form = AddPlayersForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            before = club.players.count()
            listed = add_to_club(club, form.cleaned_data["names"], by=actor(request))
            new = club.players.count() - before
            known = f" {len(listed) - new} already in the club." if new < len(listed) else ""
            messages.success(request, f"Added {new} player{pluralize(new)}.{known}")
            return redirect("club-manage", club.slug)
    return render(request, "leagues/clubs/players.html", {**_everyone(club), "form": form})


@organiser_page
def edit(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    form = PlayerForm(request.POST or None, initial=vars(found))
    if form.is_valid():
        with refusals_on(form):
            update_player(found, by=actor(request), **form.cleaned_data)
            messages.success(request, f"Saved {found}.")
            return redirect("club-manage", club.slug)
    context = {
        "club": club,
        "player": found,
        "form": form,
        "unused": is_removable(found),
        "owns": role_in(club, request) == Membership.Role.OWNER,
    }
    return render(request, "leagues/clubs/player.html", context)


@organiser_page
def merge(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    form = MergeForm(request.POST or None, duplicate=found)
    if form.is_valid():
        with refusals_on(form):
            merge_players(found, into=form.cleaned_data["into"], by=actor(request))
            messages.success(request, f"Merged {found} into {form.cleaned_data['into']}.")
            return redirect("club-manage", club.slug)
    return ask(
        request,
        club,
        f"Merge {found}",
        detail=f"Every result of {found} moves to the player you choose. It cannot be undone.",
        form=form,
        verb="Merge",
        back=reverse("edit-player", args=[club.slug, player]),
        danger=True,
    )


@organiser_page
def remove(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    if request.method == "POST":
        remove_player(found, by=actor(request))
        messages.success(request, f"Removed {found}.")
        return redirect("club-manage", club.slug)
    back = reverse("edit-player", args=[club.slug, player])
    return ask(request, club, f"Remove {found}?", verb="Remove", back=back, danger=True)


@owner_page
def erase(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    ticked, shown = request.POST.getlist("replace"), set(request.POST.get("shown", "").split())
    refusal = ""
    if request.method == "POST":
        try:
            erase_player(found, replace=ticked, keep=shown.difference(ticked), by=actor(request))
        except Refusal as refused:
            refusal = str(refused)
        else:
            messages.success(request, f"Erased. The results now belong to “{found}”.")
            return redirect("club-manage", club.slug)
    matches = matches_to_decide(found)
    suggested = [match.id for match in matches if match.likely and match.id not in shown]
    context = {
        "club": club,
        "player": found,
        "matches": matches,
        "ticked": {*ticked, *suggested},
        "refusal": refusal,
    }
    return render(request, "leagues/clubs/erase.html", context)


def _everyone(club: Club) -> dict[str, object]:
    pairs = club.partnerships.select_related("first", "second").order_by("first__name", "pk")
    return {"club": club, "players": club.players.order_by("retired", "name"), "pairs": pairs}
