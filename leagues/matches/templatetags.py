"""`{{ match|seen }}`, for a button that acts on a listed match."""

from django import template

from leagues.matches.seen import seen_text

register = template.Library()
register.filter("seen", seen_text)
