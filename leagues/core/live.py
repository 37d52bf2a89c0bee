"""Serves a competition's page together with the fragment that keeps it up to date."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string

from leagues.core import player_cookie
from leagues.core.tonight import tonights_date
from leagues.models import Competition
from scoring.polling import etag_for, fragment, fragment_response

Context = dict[str, Any]


def live_page(
    request: HttpRequest,
    competition: Competition,
    template: str,
    contents: Callable[[], Context],
    *,
    variant: object = "",
    every_hand: bool = False,
    for_owners: Callable[[Context], Context] | None = None,
    around: Context | None = None,
    shared: bool = False,
) -> HttpResponse:
    """For `template` "a/b": `a/b.html` around `a/_b.html` or, for `?live`, only the latter.

    `contents` is called once for each version and must not depend on who is asking. `variant`
    tells apart fragments at the same path, and `around` is the context of the page itself.
    If that too is the same for everyone, the whole page can be `shared` among strangers.

    `for_owners` adds to the contents what only a phone that knows its owner shows. Other phones'
    pages go without it, but their polls have it, so that a hall of both kinds shares one fragment.
    """
    name = f"{request.path} {variant}"
    counter = competition.live_version if every_hand else competition.version
    # An address can be used again, and what comes next depends on the date.
    version = (competition.created_at, counter, tonights_date(competition.club))

    def render_fragment(*, whole: bool = True) -> str:
        context = {"competition": competition, **contents()}
        context |= for_owners(context) if for_owners and whole else {}
        return render_to_string(f"leagues/{template.replace('/', '/_')}.html", context)

    def render_page() -> str:
        me = player_cookie.entry_id(request, competition)
        if for_owners and not me:
            brief = fragment(f"{name} brief", version, partial(render_fragment, whole=False))
            live = replace(brief, etag=etag_for(name, version))
        else:
            live = fragment(name, version, render_fragment)
        context = {
            "competition": competition,
            "live": live,
            "me": me,
            **(around or {}),
        }
        return render_to_string(f"leagues/{template}.html", context, request)

    if "live" in request.GET:
        return fragment_response(request, name, version, render_fragment)
    if not shared or request.GET or _is_known(request, competition):
        return HttpResponse(render_page())
    return fragment_response(request, f"{name} page", version, render_page)


def number_in(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, if it is there."""
    text = request.GET.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Http404
    return int(text) if text else None


def _is_known(request: HttpRequest, competition: Competition) -> bool:
    personal = (
        settings.SESSION_COOKIE_NAME,
        CookieStorage.cookie_name,
        player_cookie.cookie_name(competition.club),
    )
    return any(name in request.COOKIES for name in personal)
