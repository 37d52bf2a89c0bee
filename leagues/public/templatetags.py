"""The front page's My night cards, names on the TV, and what a club says about itself."""

from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leagues.core.night_details import about
from leagues.models import Competition
from leagues.public.whereabouts.answer import Whereabouts
from leagues.public.whereabouts.queries import shared_whereabouts

register = template.Library()
register.filter(about)


@register.simple_tag
def my_night_cards(
    competition: Competition, places: dict[int, str]
) -> list[tuple[str, str, str | None, SafeString]]:
    """A hidden card for every entry. The browser shows its own player's."""
    told = shared_whereabouts(competition)
    entries = competition.entries.values_list("pk", "name")
    return [(str(pk), name, places.get(pk), _html(told[pk])) for pk, name in entries if pk in told]


@lru_cache(maxsize=2048)
def _html(told: Whereabouts) -> SafeString:
    """A result changes few of these, and rendering them all takes longer than the table does."""
    return render_to_string("leagues/public/_whereabouts.html", {"told": told})


@register.filter
def webcal(link: str) -> str:
    """The form of a calendar's address that Apple's and Microsoft's apps subscribe to."""
    return f"webcal:{link.partition(':')[2]}"


@register.filter
def name_parts(name: str) -> list[str]:
    """Each partner's name, for the TV, which breaks a line only between them."""
    *others, last = name.split(" & ")
    return [*(f"{other} &" for other in others), last]
