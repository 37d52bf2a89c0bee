"""`{% help_url %}`: the address of the help for the page being shown."""

from django import template

from pitchleague.help.sections import help_address

register = template.Library()


@register.simple_tag(takes_context=True)
def help_url(context: template.Context, route: str = "") -> str:
    """The section for this page, or for another `route`."""
    # An error page may have no request, and a wrong address has no route.
    match = getattr(context.get("request"), "resolver_match", None)
    return help_address(route or (match.url_name if match else None))
