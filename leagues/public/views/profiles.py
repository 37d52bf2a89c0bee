"""A page for each entry, player and pair, and "my night", which is the phone's own entry."""

from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from leagues.core import player_cookie
from leagues.core.access import club_form_page, club_page
from leagues.core.live import Context, live_page
from leagues.core.sharing import feed_link
from leagues.matches.agenda import agendas
from leagues.matches.cards import round_cards
from leagues.matches.queries import list_matches
from leagues.models import Club, Competition, Entry, Match, Partnership, Seat
from leagues.public.played import told_games
from leagues.standings.queries import standings_for, table_stage
from leagues.standings.table import places, record

GAMES_A_PAGE = 20
# Open play has no end, so an entry's page shows its latest matches only.
LATEST_MATCHES = 200


@club_form_page
def my_night(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Ask who this is, once, and from then on go straight to their page."""
    me = player_cookie.entry_id(request, competition)
    if me and request.method != "POST" and "change" not in request.GET:
        return _entry_page(request, competition, competition.entries.get(pk=me))
    choices = player_cookie.choices(competition)
    picked = next((choice for choice in choices if choice.value == request.POST.get("me")), None)
    if not picked and "forget" not in request.POST:
        context = {"competition": competition, "choices": choices, "me": me}
        return render(request, "leagues/public/who.html", context)
    response = redirect(competition)
    if picked:
        player_cookie.remember(request, response, competition.club, picked)
    else:
        response.delete_cookie(player_cookie.cookie_name(competition.club))
    return response


@club_page
def entry(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    return _entry_page(request, competition, get_object_or_404(competition.entries, number=entry))


def _entry_page(request: HttpRequest, competition: Competition, entry: Entry) -> HttpResponse:
    def contents() -> Context:
        own = Match.objects.filter(sides__entries=entry).order_by("-night__date", "-pk")
        latest = Match.objects.filter(pk__in=own.values("pk")[:LATEST_MATCHES])
        return {
            "entry": entry,
            "players": [place.player for place in entry.roster.select_related("player")],
            "agenda": agendas(competition, entry).get(entry.pk),
            "rounds": round_cards(competition, list_matches(latest)),
            **_standing(competition, entry),
        }

    path = reverse("entry-calendar", args=[*competition.address, entry.number])
    around = {"entry": entry, "feed": feed_link(request, competition.club, path)}
    return live_page(
        request, competition, "public/entry", contents, variant=entry.pk, around=around
    )


def _standing(competition: Competition, entry: Entry) -> Context:
    stage = table_stage(competition)
    if stage is None:
        return {}
    table = standings_for(stage)
    place = places(table).get(entry.pk)
    for row in table.rows:
        if row.entry == entry.pk:
            tie = table.explain(row) if place else ""
            return {"stage": stage, "place": place, "record": record(row.tally), "tie": tie}
    return {}


@club_page
def player(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    entries = Entry.objects.filter(roster__player=found)
    context = _profile(request, club, entries, Seat.objects.filter(player=found))
    return render(request, "leagues/public/player.html", {"player": found, **context})


@club_page
def partnership(request: HttpRequest, club: Club, first: int, second: int) -> HttpResponse:
    """Any two players have a page, since most who sit together never enter as a pair."""
    if first == second:
        raise Http404
    one, other = (get_object_or_404(club.players, pk=pk) for pk in sorted((first, second)))
    entries = Entry.objects.filter(roster__player=one).filter(roster__player=other)
    seats = Seat.objects.filter(player=one, link__seats__player=other, link__seats__side=F("side"))
    context = _profile(request, club, entries, seats)
    pair = Partnership(club=club, first=one, second=other)
    return render(request, "leagues/public/partnership.html", {"partnership": pair, **context})


def _profile(
    request: HttpRequest, club: Club, entries: QuerySet[Entry], seats: QuerySet[Seat]
) -> Context:
    counted = seats.filter(link__counted=True).order_by("-link__date", "-link_id")
    # Sorting a career's worth of whole rows is slow, so only the page's own are loaded.
    ids = counted.values_list("pk", flat=True)
    page = Paginator(ids, GAMES_A_PAGE).get_page(request.GET.get("page"))
    shown = counted.filter(pk__in=list(page)).select_related(
        "link__game", "link__competition", "substitute_for"
    )
    return {
        "club": club,
        "entries": entries.select_related("competition").order_by("-competition__created_at", "pk"),
        "page": page,
        "games": told_games(shown),
    }
