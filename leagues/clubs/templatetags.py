"""The tabs over a club's and a competition's pages, and the home page's lists of clubs."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.template import RequestContext

from leagues.core.access import role_in
from leagues.core.names import in_name_order, sort_key
from leagues.core.writes import RESULTS_VERSION
from leagues.models import Club, Competition

register = template.Library()

_MOST_LISTED = 30

# Each row of tabs, as labels by route name.
_CLUB = {
    "club": "Play",
    "players": "Players",
    "ratings": "Ratings",
    "club-statistics": "Stats",
    "club-rules": "Rules",
}
_CLUB_DESK = {
    "club-manage": "Players",
    "club-files": "Import and export",
    "organisers": "Organisers",
    "club-settings": "Settings",
    "club-log": "Log",
}
_COMPETITION = {
    "competition": "Standings",
    "schedule": "Schedule",
    "my-night": "My night",
    "season-statistics": "Stats",
}
_COMPETITION_DESK = {
    "manage": "Tonight",
    "manage-entries": "Who plays",
    "manage-schedule": "Schedule",
    "manage-messages": "Messages",
    "manage-bracket": "Bracket",
    "table-cards": "Table cards",
    "printables": "Print",
    "competition-files": "Files",
    "fees": "Fees",
    "manage-settings": "Settings",
    "competition-log": "Log",
}
# Pages whose address does not begin with that of their tab.
_TAB_OF_PAGE = {
    "player": "players",
    "partnership": "players",
    "match": "schedule",
    "live-tables": "schedule",
    "printables": "manage",
    "manage-ties": "manage-settings",
}


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def organises(context: RequestContext, club: Club) -> bool:
    return bool(role_in(club, context.request))


@register.inclusion_tag("leagues/_tabs.html", takes_context=True)
def tabs(context: RequestContext, scope: Club | Competition) -> dict[str, object]:
    if isinstance(scope, Club):
        club, pages = scope, {**_CLUB, "club-manage": "Manage"}
    else:
        club, pages = scope.club, {**_COMPETITION, "manage": "Manage"}
    if not role_in(club, context.request):
        pages.popitem()  # "Manage"
    return {"tabs": _tabs(context.request, scope, pages), "kind": "tabs", "label": scope.name}


@register.inclusion_tag("leagues/_tabs.html", takes_context=True)
def desk_tabs(context: RequestContext, scope: Club | Competition) -> dict[str, object]:
    pages = _CLUB_DESK if isinstance(scope, Club) else _desk_pages(scope)
    return {"tabs": _tabs(context.request, scope, pages), "kind": "desk", "label": "Manage"}


def _desk_pages(competition: Competition) -> dict[str, str]:
    """Without a bracket, that page offers playoffs, and only fixed sides can have those."""
    pages, stages = dict(_COMPETITION_DESK), list(competition.stages.all())
    if any(stage.handler.is_bracket for stage in stages):
        return pages
    if stages[-1].handler.fixed_opponents:
        pages["manage-bracket"] = "Playoffs"
    else:
        del pages["manage-bracket"]
    return pages


def _tabs(request: HttpRequest, scope: Club | Competition, pages: dict[str, str]) -> list[Tab]:
    urls = {label: scope.url(name) for name, label in pages.items()}
    path, route = request.path, request.resolver_match
    page = route.url_name if route else None
    if page in _TAB_OF_PAGE and page not in pages:
        path = scope.url(_TAB_OF_PAGE[page])
    nearest = max((url for url in urls.values() if path.startswith(url)), key=len, default="")
    return [Tab(label, url, url == nearest) for label, url in urls.items()]


@register.simple_tag(takes_context=True)
def home_page_clubs(context: RequestContext) -> dict[str, list[Club]]:
    user = context.request.user
    mine = list(Club.objects.filter(memberships__user=user)) if user.is_authenticated else []
    listed = Club.objects.filter(visibility=Club.Visibility.PUBLIC, listed=True)
    others = listed.exclude(pk__in=[club.pk for club in mine]).annotate(busy=RESULTS_VERSION)
    busiest_first = sorted(others, key=lambda club: (-club.busy, sort_key(club.name)))
    return {"mine": in_name_order(mine), "others": [*busiest_first[:_MOST_LISTED]]}
