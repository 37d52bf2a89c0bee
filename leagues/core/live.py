"""Serves a competition's page with the fragment that keeps it up to date, and marks "my row"."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string

from leagues.core.entries_open import takes_sign_ups
from leagues.core.tonight import tonights_date
from leagues.core.writes import games_in_play
from leagues.models import Club, Competition
from scoring.polling import etag_for, fragment, fragment_response

Context = dict[str, Any]

# A player, who is then known in all the club's competitions, or a team with no players listed.
_PLAYER_COOKIE_VALUE = re.compile(r"(player|team)-([0-9a-f]{1,20})")


def live_page(
    request: HttpRequest,
    competition: Competition,
    template: str,
    contents: Callable[[], Context],
    *,
    variant: object = "",
    every_hand: bool = False,
    also_follows: object = None,
    for_players: Callable[[Context], Context] | None = None,
    around: Context | None = None,
    shared: bool = False,
) -> HttpResponse:
    """For `template` "a/b": `a/b.html` around `a/_b.html` or, for `?live`, only the latter.

    `contents` is called once for each version and must not depend on who is asking. `variant`
    tells apart fragments at the same path, and `around` is the context of the page itself.
    If that too is the same for everyone, the whole page can be `shared` among strangers.
    `also_follows` is anything besides a write that changes the contents.

    `for_players` adds to the contents what is shown only to someone who has picked their name.
    Other people's pages omit it, but their polls include it, so that all polls share one fragment.
    """
    club, name = competition.club, f"{request.path} {variant}"
    counter = hands_version(competition) if every_hand else competition.version
    # An address can be used again, and what comes next depends on the date.
    version = (competition.created_at, counter, tonights_date(club), also_follows)

    def render_fragment(*, whole: bool = True) -> str:
        context = {"competition": competition, **contents()}
        context |= for_players(context) if for_players and whole else {}
        return render_to_string(f"leagues/{template.replace('/', '/_')}.html", context)

    def render_page() -> str:
        me = my_entry_id(request, competition)
        if for_players and not me:
            brief = fragment(f"{name} brief", version, partial(render_fragment, whole=False))
            live = replace(brief, etag=etag_for(name, version))
        else:
            live = fragment(name, version, render_fragment)
        context = {"competition": competition, "live": live, "me": me, **(around or {})}
        return render_to_string(f"leagues/{template}.html", context, request)

    if "live" in request.GET:
        return fragment_response(request, name, version, render_fragment)
    personal = (settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name, player_cookie(club))
    shared = shared and not takes_sign_ups(competition)  # Each form has its own CSRF token.
    if not shared or request.GET or any(cookie in request.COOKIES for cookie in personal):
        return HttpResponse(render_page())
    return fragment_response(request, f"{name} page", version, render_page)


def hands_version(competition: Competition) -> tuple[int, int]:
    """Changes with anything visible, even a hand in mid-game, which raises only its game's version.

    The sum falls only when a game leaves it, and that raises `live_version`.
    """
    games = games_in_play().filter(competition=competition)
    return competition.live_version, games.aggregate(sum=Sum("game__version"))["sum"] or 0


def number_in(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string, if it is there."""
    text = request.GET.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Http404
    return int(text) if text else None


def player_cookie(club: Club) -> str:
    """Holds the name that a phone's owner picked. It grants no access: it says which row to mark.

    A cookie, because iOS may wipe a page's own storage between weekly nights.
    """
    return f"me-{club.slug}"


def my_entry_id(request: HttpRequest, competition: Competition) -> int | None:
    """The entry that this phone's owner plays for: their own, or one they stand in for tonight."""
    found = _PLAYER_COOKIE_VALUE.fullmatch(request.COOKIES.get(player_cookie(competition.club), ""))
    if not found:
        return None
    kind, stable_id = found.groups()
    entries = competition.entries.values_list("pk", flat=True)
    if kind == "team":
        return entries.filter(stable_id=stable_id).first()
    tonight = competition.nights.filter(
        date=tonights_date(competition.club), substitutions__player__stable_id=stable_id
    )
    standing_in = entries.filter(roster__player__in=tonight.values("substitutions__absent"))
    return standing_in.first() or entries.filter(roster__player__stable_id=stable_id).last()
