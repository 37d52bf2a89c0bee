"""Whole addresses, for links that leave the browser: QR codes, calendars, invitations."""

from django.conf import settings
from django.http import HttpRequest


def public_link(request: HttpRequest, path: str) -> str:
    """The address that other people's phones can reach, though the organiser is on localhost."""
    return (
        f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )


def command_link(path: str) -> str:
    """The same for a command, which has no request to go by."""
    return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + path
