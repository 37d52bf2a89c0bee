"""Lets the home page, which belongs to `scoring`, list clubs without importing them."""

from django import template
from django.template import RequestContext

from leagues.models import Club

register = template.Library()

_MOST_LISTED = 30


@register.simple_tag(takes_context=True)
def clubs_at_hand(context: RequestContext) -> dict[str, list[Club]]:
    user = context.request.user
    mine = list(Club.objects.filter(memberships__user=user)) if user.is_authenticated else []
    listed = Club.objects.filter(visibility=Club.Visibility.PUBLIC, listed=True)
    busiest_first = listed.order_by("-results_version", "name", "pk")
    others = busiest_first.exclude(pk__in=[club.pk for club in mine])
    return {"mine": mine, "others": list(others[:_MOST_LISTED])}
