"""Links that leave the browser, for a calendar app, another site's frame or another phone.

A private club's links hold a key, so they go on pages that only its people can open, never in a
fragment.
"""

from django.http import HttpRequest
from django.urls import reverse

from leagues.core.access import may_read
from leagues.core.narrow_keys import address_key
from leagues.models import Club, Competition
from pitchleague.plumbing.links import public_link


def feed_link(request: HttpRequest, club: Club, path: str) -> str:
    """For a calendar or a frame. A private club's carries a key that opens nothing else."""
    return public_link(request, path if club.is_public else f"{path}?key={address_key(club, path)}")


def standings_link(request: HttpRequest, competition: Competition) -> str:
    """It holds the private link only for someone who already has that, or runs the club."""
    club = competition.club
    if club.is_public or not may_read(club, request):
        return public_link(request, competition.get_absolute_url())
    way_in = reverse(
        "private-link", args=[club.slug, club.link_key], query={"to": competition.slug}
    )
    return public_link(request, way_in)
