"""Links that leave the browser, for a calendar app or for another phone.

A private club's links hold its key, so they go on pages that only the key opens, never in a
fragment.
"""

from django.http import HttpRequest
from django.urls import reverse

from leagues.models import Club, Competition
from pitchleague.plumbing.links import public_link


def feed_link(request: HttpRequest, club: Club, path: str) -> str:
    """A calendar app keeps no cookies, so a private club's feed carries the key."""
    return public_link(request, path if club.is_public else f"{path}?key={club.link_key}")


def standings_link(request: HttpRequest, competition: Competition) -> str:
    club = competition.club
    if club.is_public:
        return public_link(request, competition.get_absolute_url())
    way_in = reverse(
        "private-link", args=[club.slug, club.link_key], query={"to": competition.slug}
    )
    return public_link(request, way_in)
