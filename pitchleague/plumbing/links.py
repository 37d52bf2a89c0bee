"""Whole addresses, for links that leave the browser: QR codes, calendars, invitations."""

from django.conf import settings
from django.http import HttpRequest

from pitchleague.plumbing.hall import hall_url, name_url


def site_url() -> str:
    """Empty if the site has no address but this computer's own."""
    return (hall_url() or name_url()) if settings.HALL else settings.PUBLIC_URL


def public_link(request: HttpRequest, path: str) -> str:
    """The address that other people's phones can reach, though the organiser is on localhost."""
    return f"{url}{path}" if (url := site_url()) else request.build_absolute_uri(path)


def command_link(path: str) -> str:
    """The same for a command, which has no request to go by."""
    return (site_url() or "http://127.0.0.1:8000") + path
