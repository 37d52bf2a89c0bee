"""The tabs over a club's and a competition's pages, and a new club's checklist."""

from django import template
from django.template import RequestContext

from leagues.core.access import own_clubs
from leagues.models import Club, Competition
from leagues.navigation import queries, tabs
from leagues.navigation.last_competition import last_competition

register = template.Library()

# Not the desk, which says its own next step.
_PAGES_WITH_THE_CHECKLIST = {
    "club-competitions",
    "choose-template",
    "manage-entries",
    "manage-schedule",
}

register.filter("label_in", lambda label, competition: tabs.label_in(competition, label))


@register.inclusion_tag("leagues/navigation/_tabs.html", takes_context=True)
def players_tabs(context: RequestContext, scope: Club | Competition) -> dict[str, object]:
    return {"tabs": tabs.players_tabs(context.request, scope), "kind": "tabs", "label": scope.name}


@register.inclusion_tag("leagues/navigation/_organiser.html", takes_context=True)
def organisers_tabs(context: RequestContext, scope: Club | Competition) -> dict[str, object]:
    request, club = context.request, scope if isinstance(scope, Club) else scope.club
    competitions = queries.competitions_by_urgency(club)
    competition = last_competition(request, competitions) if isinstance(scope, Club) else scope
    jobs = tabs.organisers_jobs(request, club, competition)
    job = next((each for each in jobs if each.current), jobs[0])
    others = [each for each in competitions if each != competition and not each.archived]
    return {
        "club": club,
        "competition": competition,
        "others": [(each.name, each.url(job.route_elsewhere)) for each in others],
        "players_view": (competition or club).get_absolute_url(),
        "jobs": jobs,
        "job": job,
    }


@register.simple_tag(takes_context=True)
def last_club(context: RequestContext) -> Club | None:
    """Whose tabs to show on an organiser's page that has no club in its address."""
    clubs = own_clubs(context.request)
    own = Competition.objects.filter(club__in=clubs).select_related("club")
    competition = last_competition(context.request, list(own))
    return competition.club if competition else next(iter(clubs), None)


@register.inclusion_tag("leagues/navigation/_checklist.html", takes_context=True)
def checklist(context: RequestContext, scope: Club | Competition) -> dict[str, object]:
    request, club = context.request, scope if isinstance(scope, Club) else scope.club
    if tabs.route_of(request) not in _PAGES_WITH_THE_CHECKLIST or not queries.is_new(club):
        return {}
    competition = scope if isinstance(scope, Competition) else None
    competition = competition or last_competition(request, queries.competitions_by_urgency(club))
    steps = queries.set_up_steps(club, competition)
    return {
        "competition": competition,
        "steps": steps,
        "next": next((step for step in steps if not step.done), None),
        "has_matches": competition and competition.stages.filter(matches__isnull=False).exists(),
        "has_tables": competition and competition.tables.exists(),
    }
