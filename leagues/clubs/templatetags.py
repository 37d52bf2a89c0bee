"""Whether the visitor organises a club, and the home page's lists of clubs."""

from django import template
from django.template import RequestContext

from leagues.core.access import own_clubs, role_in
from leagues.core.names import sort_key
from leagues.core.writes import RESULTS_VERSION
from leagues.models import Club

register = template.Library()

_MOST_LISTED = 30


@register.simple_tag(takes_context=True)
def organises(context: RequestContext, club: Club) -> bool:
    return bool(role_in(club, context.request))


@register.simple_tag(takes_context=True)
def home_page_clubs(context: RequestContext) -> dict[str, list[Club]]:
    mine = own_clubs(context.request)
    listed = Club.objects.filter(visibility=Club.Visibility.PUBLIC, listed=True)
    others = listed.exclude(pk__in=[club.pk for club in mine]).annotate(busy=RESULTS_VERSION)
    busiest_first = sorted(others, key=lambda club: (-club.busy, sort_key(club.name)))
    return {"mine": mine, "others": [*busiest_first[:_MOST_LISTED]]}
