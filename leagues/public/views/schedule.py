"""A competition's matches, for anyone to read: the schedule, live tables and calendars."""

from dataclasses import replace
from datetime import date
from functools import partial
from itertools import groupby

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.functional import SimpleLazyObject
from django.utils.http import content_disposition_header

from leagues.core.access import club_page, feed_link
from leagues.core.documents import document
from leagues.core.live import Context, live_page, number_in
from leagues.core.night_details import Timetable, when_and_where
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import on_now, substitutes, substitutes_in
from leagues.matches.cards import card, round_cards, state
from leagues.matches.queries import list_matches
from leagues.models import Competition, Match
from leagues.public.calendars import calendar_file
from leagues.ranking.wording import scoreline
from pitchleague.plumbing.links import public_link

# A page holds whole nights, and ends with the one that takes it past this.
MATCHES_A_PAGE = 250


@club_page
def schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    page_number = number_in(request, "page")

    def contents() -> Context:
        matches = Match.objects.filter(stage__competition=competition)
        pages = _pages(matches)
        nights = [night for page in pages for night in page]
        today = tonights_date(competition.club)
        past, coming = [n for n in nights if n < today], [n for n in nights if n >= today]
        nearest = [today] if today in nights else coming[:1] + past[-1:]
        here = next((n for n, page in enumerate(pages, 1) if nearest[0] in page), 1)
        if page_number is not None and not 1 <= (here := page_number) <= len(pages):
            raise Http404
        shown = matches.filter(night__date__in=pages[here - 1] if pages else [])
        rounds = round_cards(competition, list_matches(shown))
        timetable = Timetable(competition)
        by_night = {night: list(own) for night, own in groupby(rounds, lambda r: r.night)}
        for night in timetable.nights.values():
            if night.called_off and here == (sum(p[0] <= night.date for p in pages) or 1):
                by_night.setdefault(night.date, [])
        return {
            "nights": [(day, timetable.on(day), own) for day, own in sorted(by_night.items())],
            "undrawn": timetable.undrawn(),
            "played": {r.night for r in rounds if any(card.sheets for card in r.cards)},
            "today": today,
            "nearest": nearest,
            "pages": [(page[0], page[-1]) for page in pages],
            "here": here,
        }

    around = {"feed": feed_link(request, competition.club, competition.url("calendar"))}
    return live_page(
        request, competition, "public/schedule", contents, variant=page_number, around=around
    )


@club_page
def tables(request: HttpRequest, competition: Competition) -> HttpResponse:
    def contents() -> Context:
        return {"rounds": round_cards(competition, on_now(competition), live=True)}

    return live_page(request, competition, "public/tables", contents, every_hand=True)


@club_page
def match(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    matches = Match.objects.filter(
        stage__competition=competition, stage__number=stage, number=match
    )

    def contents() -> Context:
        found = next(iter(list_matches(matches)), None)
        if found is None:
            raise Http404
        badge = "No game" if found.is_bye else state(found)
        shown = card(competition, found, live=True)
        scored = all(game.scored for game in found.games)
        return {
            "games": [(game, game.score_text) for game in found.begun_games],
            "points": scoreline([side.points for side in found.sides]) if scored else "",
            "games_won": scoreline([side.games_won for side in found.sides]),
            "match": found,
            "details": when_and_where(competition, found.night, found),
            "card": replace(shown, caption="", url="", badge=badge, sheets=[]),
            "substitutes": substitutes_in(found, substitutes(competition)),
        }

    # Only the page itself needs the row, so a poll makes no query for it.
    around = {"match": SimpleLazyObject(matches.get)}
    return live_page(request, competition, "public/match", contents, every_hand=True, around=around)


@club_page
def calendar(
    request: HttpRequest, competition: Competition, entry: int | None = None
) -> HttpResponse:
    """The nights of the whole competition, or of one entry, for a calendar app to follow."""
    found = None if entry is None else get_object_or_404(competition.entries, number=entry)
    page = public_link(request, competition.get_absolute_url())
    disposition = content_disposition_header(False, f"{competition.slug}.ics") or ""
    make = partial(calendar_file, competition, found, page)
    return HttpResponse(
        document(competition, f"calendar {entry} {page}", make, every_hand=False),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def _pages(matches: QuerySet[Match]) -> list[list[date]]:
    pages: list[list[date]] = []
    room = 0
    for night, count in (
        matches.values_list("night__date").annotate(Count("pk")).order_by("night__date")
    ):
        if room <= 0:
            pages.append([])
            room = MATCHES_A_PAGE
        pages[-1].append(night)
        room -= count
    return pages
