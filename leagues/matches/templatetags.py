"""Filters on a listed match: `match|seen`, `match|partners_of:id` and `match|opponents_of:id`."""

from django import template

from leagues.matches.queries import ListedMatch
from leagues.matches.seen import seen_text

register = template.Library()
register.filter("seen", seen_text)
register.filter("partners_of", ListedMatch.partners_of)
register.filter("opponents_of", ListedMatch.opponents_of)
