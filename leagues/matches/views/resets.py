"""Asks before a change resets later matches of a bracket, whichever page it came from."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from leagues.core.refusals import NeedsReset
from leagues.core.views import actor
from leagues.matches.queries import list_matches
from leagues.matches.seen import seen_text
from leagues.matches.services.results import matches_of, resetting
from leagues.models import Competition

AGREED = "reset_match"


class _NotCarriedOut(Exception):
    """The view showed its form again, so the resets must be undone."""

    def __init__(self, response: HttpResponseBase) -> None:
        self.response = response


def asking_before_resets(
    request: HttpRequest, competition: Competition, view: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """The question repeats what was posted, adding the matches that the director agrees to lose."""
    agreed = [int(pk) for pk in request.POST.getlist(AGREED) if pk.isdecimal() and len(pk) < 19]
    try:
        if not agreed:
            return view()
        seen = {pk: request.POST.get(f"seen_{pk}", "") for pk in agreed}
        with resetting(competition, agreed, by=actor(request), seen=seen):
            response = view()
            if not response.has_header("Location"):
                raise _NotCarriedOut(response)
            return response
    except _NotCarriedOut as refused:
        return refused.response
    except NeedsReset as needed:
        matches = list_matches(matches_of(competition, [*agreed, *needed.matches]))
    repeated = request.POST.copy()
    repeated.pop("csrfmiddlewaretoken", None)
    repeated.setlist(AGREED, [str(match.id) for match in matches])
    for match in matches:
        repeated[f"seen_{match.id}"] = seen_text(match)
    posted = [(name, value) for name, values in repeated.lists() for value in values]
    context = {"competition": competition, "matches": matches, "posted": posted}
    return render(request, "leagues/matches/ask_to_reset.html", context)
