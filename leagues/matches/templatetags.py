"""Filters on a listed match, such as `match|seen`, and `competition|has_rounds`."""

from django import template

from leagues.matches.seen import seen_text
from leagues.matches.slips import own_rules_note
from leagues.models import Competition

register = template.Library()
register.filter("seen", seen_text)
register.filter("own_rules_note", own_rules_note)


@register.filter
def has_rounds(competition: Competition) -> bool:
    """Open play has none, so its pages must not talk of them."""
    return any(stage.handler.has_draw for stage in competition.stages.all())


@register.filter
def calls_to_tables(competition: Competition) -> bool:
    """Not a league whose playoffs alone are called."""
    return all(stage.handler.queues_for_tables for stage in competition.stages.all())
