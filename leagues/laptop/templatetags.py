"""What a laptop adds to other features' pages."""

from django import template
from django.conf import settings
from django.template import RequestContext

from leagues.backups.downloads import is_playing, needs_backup
from leagues.core.access import role_in
from leagues.core.printed import outdated_printing
from pitchleague.plumbing.hall import hall_url

register = template.Library()


@register.simple_tag
def on_a_laptop() -> bool:
    return bool(settings.HALL)


@register.simple_tag(takes_context=True)
def laptop_notices(context: RequestContext) -> dict[str, object]:
    """For the organisers of the page's `club` or `competition`."""
    if not settings.HALL:
        return {}
    club = context["competition"].club if context.get("competition") else context.get("club")
    if not (club and role_in(club, context.request)):
        return {}
    return {
        "no_network": not hall_url(),
        "outdated": outdated_printing([club]),
        "backup": needs_backup(club) and not is_playing(club) and club.url("club-backup"),
    }
