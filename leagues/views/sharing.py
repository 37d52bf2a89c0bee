"""Links that leave the browser, for a calendar app or for another phone."""

from django.http import HttpRequest

from leagues.models import Club
from pitchleague.plumbing.links import public_link


def shared_link(request: HttpRequest, club: Club, path: str) -> str:
    """A private club's link carries its key. Only those who have the key see the page it is on."""
    return public_link(request, path if club.is_public else f"{path}?key={club.link_key}")
