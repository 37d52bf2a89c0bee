"""A club's own pages keep the tabs of the competition that the organiser was last working on."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from leagues.models import Competition
from leagues.navigation.tabs import route_of
from pitchleague.plumbing.cookies import set_lasting_cookie

_COOKIE = "managing"


def remembering_competition(
    request: HttpRequest, competition: Competition, respond: Callable[[], HttpResponse]
) -> HttpResponse:
    """Around an organiser's page. A desk that polls from another window is not a choice."""
    response = respond()
    if request.method == "GET" and route_of(request) != "manage-live":
        set_lasting_cookie(request, response, _COOKIE, str(competition.pk))
    return response


def last_competition(request: HttpRequest, competitions: list[Competition]) -> Competition | None:
    """The remembered one if it is among these, or else the first."""
    remembered = (each for each in competitions if str(each.pk) == request.COOKIES.get(_COOKIE))
    return next(remembered, competitions[0] if competitions else None)
