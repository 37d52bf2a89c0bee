"""Whether the visitor organises a club, and the home page's lists of clubs."""

import re

from django import template
from django.http import HttpRequest
from django.template import RequestContext

from leagues.core.access import link_cookie, may_read, own_clubs, role_in
from leagues.core.live import player_cookie
from leagues.core.names import sort_key
from leagues.core.writes import RESULTS_VERSION
from leagues.models import Club

register = template.Library()

_MOST_LISTED = 30
_CLUB_COOKIE = re.compile(r"[a-z]+-([-\w]+)")


@register.simple_tag(takes_context=True)
def organises(context: RequestContext, club: Club) -> bool:
    return bool(role_in(club, context.request))


@register.simple_tag(takes_context=True)
def home_page_clubs(context: RequestContext) -> dict[str, list[Club]]:
    mine = own_clubs(context.request)
    mine += [club for club in _followed(context.request) if club not in mine]
    listed = Club.objects.filter(visibility=Club.Visibility.PUBLIC, listed=True)
    others = listed.exclude(pk__in=[club.pk for club in mine]).annotate(busy=RESULTS_VERSION)
    busiest_first = sorted(others, key=lambda club: (-club.busy, sort_key(club.name)))
    return {"mine": mine, "others": [*busiest_first[:_MOST_LISTED]]}


def _followed(request: HttpRequest) -> list[Club]:
    """The clubs in which this phone has picked a name or opened the private link, and may read."""
    slugs = [found[1] for name in request.COOKIES if (found := _CLUB_COOKIE.fullmatch(name))]
    return [
        club
        for club in Club.objects.filter(slug__in=slugs)
        if request.COOKIES.keys() & {player_cookie(club), link_cookie(club)}
        and may_read(club, request)
    ]
