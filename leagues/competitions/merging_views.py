"""The pages that merge a duplicate: one of a club's players, or a competition's pair or team."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from leagues.clubs.forms import MergeForm
from leagues.competitions.services.merging import merge_entries, merge_players_and_entries
from leagues.core.access import organiser_page
from leagues.core.agreeing import asking_before_changes
from leagues.core.views import actor, ask, done, submit
from leagues.models import Club, Competition


@organiser_page
def merge_player(request: HttpRequest, club: Club, player: int) -> HttpResponseBase:
    found, by = get_object_or_404(club.players, pk=player), actor(request)
    form = MergeForm(request.POST or None, others=club.players.exclude(pk=player))
    question, back = f"Merge {found}", club.url("edit-player", player)
    detail = f"Every result of {found} moves to the player you choose. It cannot be undone."

    def respond() -> HttpResponse:
        if submit(form, lambda data: merge_players_and_entries(found, by=by, **data)):
            message = f"Merged {found} into {form.cleaned_data['into']}."
            return done(request, club.url("club-manage"), message)
        return ask(request, club, question, detail, form=form, verb="Merge", back=back, danger=True)

    return asking_before_changes(request, club, respond)


@organiser_page
def merge_entry(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    found, by = get_object_or_404(competition.entries, number=entry), actor(request)
    form = MergeForm(request.POST or None, others=competition.entries.exclude(number=entry))
    if submit(form, lambda data: merge_entries(found, by=by, **data)):
        message = f"Merged {found} into {form.cleaned_data['into']}."
        return done(request, competition.url("manage-entries"), message)
    question, back = f"Merge {found}", competition.url("manage-entry", entry)
    detail = (
        "For a second spelling of one pair or team. Its results and payments move to the one you "
        "choose. If it is a player's name that is misspelt, merge the players instead."
    )
    return ask(request, competition, question, detail, form=form, verb="Continue", back=back)
