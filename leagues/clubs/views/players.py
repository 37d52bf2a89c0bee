"""The club's list of players, and an organiser's changes to it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize

from leagues.clubs.forms import AddPlayersForm, MergeForm, PlayerForm
from leagues.clubs.services import players
from leagues.clubs.services.erasing import erase_player, matches_to_decide
from leagues.core.access import club_page, is_owner, organiser_page, owner_page
from leagues.core.names import in_name_order, sort_key
from leagues.core.rosters import Roster
from leagues.core.views import actor, ask, confirmed, done, submit
from leagues.models import Club
from scoring.actors import Actor
from scoring.engine import Refusal


@club_page
def directory(request: HttpRequest, club: Club) -> HttpResponse:
    return render(request, "leagues/clubs/directory.html", _everyone(club))


@organiser_page
def manage(request: HttpRequest, club: Club) -> HttpResponse:
    form = AddPlayersForm(request.POST or None)
    if message := submit(form, lambda data: _add(club, data["names"], actor(request))):
        return done(request, club.url("club-manage"), message.result)
    return render(request, "leagues/clubs/players.html", {**_everyone(club), "form": form})


@organiser_page
def edit(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    form = PlayerForm(request.POST or None, initial=vars(found))
    if submit(form, lambda data: players.update_player(found, by=actor(request), **data)):
        return done(request, club.url("club-manage"), f"Saved {found}.")
    removable, owns = players.is_removable(found), is_owner(club, request)
    context = {"club": club, "player": found, "form": form, "removable": removable, "owns": owns}
    return render(request, "leagues/clubs/player.html", context)


@organiser_page
def merge(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    form = MergeForm(request.POST or None, duplicate=found)
    if submit(form, lambda data: players.merge_players(found, by=actor(request), **data)):
        message = f"Merged {found} into {form.cleaned_data['into']}."
        return done(request, club.url("club-manage"), message)
    question, back = f"Merge {found}", club.url("edit-player", player)
    detail = f"Every result of {found} moves to the player you choose. It cannot be undone."
    return ask(request, club, question, detail, form=form, verb="Merge", back=back, danger=True)


@organiser_page
def remove(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    question, back = f"Remove {found}?", club.url("edit-player", player)
    if confirmed(request, question):
        players.remove_player(found, by=actor(request))
        return done(request, club.url("club-manage"), f"Removed {found}.")
    return ask(request, club, question, verb="Remove", back=back, danger=True)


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
            message = f"Erased. The results now belong to “{found}”."
            return done(request, club.url("club-manage"), message)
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


def _add(club: Club, rosters: list[Roster], by: Actor) -> str:
    """Returns the message to show."""
    before = club.players.count()
    listed = players.add_to_club(club, rosters, by=by)
    new = club.players.count() - before
    known = f" {len(listed) - new} already in the club." if new < len(listed) else ""
    return f"Added {new} player{pluralize(new)}.{known}"


def _everyone(club: Club) -> dict[str, object]:
    pairs = in_name_order(club.partnerships.select_related("first", "second"))
    players = sorted(club.players.all(), key=lambda player: (player.retired, sort_key(player.name)))
    return {"club": club, "players": players, "pairs": pairs}
