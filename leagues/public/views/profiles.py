"""A page for each entry, player and pair, and "my night", which is the phone's own entry."""

from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.core.access import club_form_page, club_page, feed_link
from leagues.core.live import Context, live_page, my_entry_id, player_cookie
from leagues.core.names import in_name_order
from leagues.matches.cards import round_cards
from leagues.matches.queries import list_matches
from leagues.models import Club, Competition, Entry, Match, Partnership, Player, Seat
from leagues.public.whereabouts.queries import shared_whereabouts, waits_version
from leagues.race.needs import what_we_need
from leagues.ranking.wording import scoreline
from leagues.ratings.statistics.games import Result, results_of
from leagues.standings.queries import standings_for, table_stage
from leagues.standings.table import places, table_of
from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.cookies import set_lasting_cookie

GAMES_A_PAGE = 20
# Open play has no end, so an entry's page shows its latest matches only.
LATEST_MATCHES = 200
_OUTCOMES = {Result.WON: "Won", Result.DRAWN: "Drew", Result.LOST: "Lost"}

_ENTERED = Entry.objects.select_related("competition").order_by("-competition__created_at", "pk")
_LATEST_FIRST = Seat.objects.order_by("-link__date", "-link_id")
_COUNTED = _LATEST_FIRST.filter(link__counted=True).values_list("pk")
_SHOWN = _LATEST_FIRST.select_related("link__game", "link__competition", "substitute_for").only(
    *("side", "position", "substitute_for__name", "link__date", "link__competition__name"),
    *(f"link__game__{name}" for name in ("sides", "totals", "winners", "reason")),
)
_ENTRIES = CompiledQuery(_ENTERED, "competition__club", "roster__player")
_SEATS = CompiledQuery(_COUNTED, "player")
_PAGE_OF_SEATS = CompiledQuery(lambda *ids: _SHOWN.filter(pk__in=ids))


@club_form_page
def my_night(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Ask who this is, once, and from then on go straight to their page."""
    me = my_entry_id(request, competition)
    if me and request.method != "POST" and "change" not in request.GET:
        return _entry_page(request, competition, competition.entries.get(pk=me))
    choices, picked = _names_to_pick(competition), request.POST.get("me", "")
    if picked not in choices and "forget" not in request.POST:
        context = {"competition": competition, "choices": choices, "me": me}
        return render(request, "leagues/public/who.html", context)
    response, cookie = redirect(competition), player_cookie(competition.club)
    if picked in choices:
        set_lasting_cookie(request, response, cookie, picked)
    else:
        response.delete_cookie(cookie)
    return response


@club_page
def entry(request: HttpRequest, competition: Competition, entry: int) -> HttpResponse:
    return _entry_page(request, competition, get_object_or_404(competition.entries, number=entry))


@club_page
def player(request: HttpRequest, club: Club, player: int) -> HttpResponse:
    found = get_object_or_404(club.players, pk=player)
    context = _profile(request, club, _ENTRIES.all(club.pk, found.pk), _SEATS.tuples(found.pk))
    return render(request, "leagues/public/player.html", {"player": found, **context})


@club_page
def partnership(request: HttpRequest, club: Club, first: int, second: int) -> HttpResponse:
    """Any two players have a page, since most who sit together never enter as a pair."""
    if first == second:
        raise Http404
    one, other = (get_object_or_404(club.players, pk=pk) for pk in sorted((first, second)))
    entries = _ENTERED.filter(competition__club=club, roster__player=one)
    seats = _COUNTED.filter(player=one, link__seats__player=other, link__seats__side=F("side"))
    context = _profile(request, club, list(entries.filter(roster__player=other)), list(seats))
    pair = Partnership(club=club, first=one, second=other)
    return render(request, "leagues/public/partnership.html", {"partnership": pair, **context})


def _entry_page(request: HttpRequest, competition: Competition, entry: Entry) -> HttpResponse:
    def contents() -> Context:
        own = Match.objects.filter(stage__competition=competition, sides__entries=entry)
        own = own.order_by("-night__date", "-pk")
        latest = Match.objects.filter(pk__in=own.values("pk")[:LATEST_MATCHES])
        return {
            "entry": entry,
            "players": [place.player for place in entry.roster.select_related("player")],
            "told": shared_whereabouts(competition).get(entry.pk),
            "rounds": round_cards(competition, list_matches(latest)),
            **_standing(competition, entry),
        }

    path = competition.url("entry-calendar", entry.number)
    around = {"entry": entry, "feed": feed_link(request, competition.club, path)}
    return live_page(
        request,
        competition,
        "public/entry",
        contents,
        variant=entry.pk,
        also_follows=(waits_version(competition), competition.outlook_version),
        around=around,
    )


def _standing(competition: Competition, entry: Entry) -> Context:
    stage = table_stage(competition)
    if stage is None:
        return {}
    table = standings_for(stage)
    row = next(iter(table_of(stage, table, only=entry.pk).rows), None)
    need = " ".join(what_we_need(table, entry.pk))
    return {"stage": stage, "place": places(table).get(entry.pk), "row": row, "need": need}


def _profile(
    request: HttpRequest, club: Club, entries: list[Entry], seat_ids: list[tuple[int]]
) -> Context:
    # One pass over the ids has counted and sorted the games. Only this page's are loaded.
    page = Paginator(seat_ids, GAMES_A_PAGE).get_page(request.GET.get("page"))
    ids = [pk for (pk,) in page]
    shown = _PAGE_OF_SEATS.all(*ids, *[0] * (GAMES_A_PAGE - len(ids)))  # No seat has the id 0.
    return {
        "club": club,
        "entries": entries,
        "page": page,
        "games": [_game_row(seat) for seat in shown],
    }


def _names_to_pick(competition: Competition) -> dict[str, str]:
    """Players, substitutes and teams with no players listed, by their value in the cookie."""
    players = Player.objects.filter(club=competition.club)
    entered = players.filter(roster_places__entry__competition=competition).values("pk")
    standing_in = competition.nights.values("substitutions__player")
    players = players.filter(Q(pk__in=entered) | Q(pk__in=standing_in))
    names = [(f"player-{player.stable_id}", player.name) for player in players]
    names += [(f"team-{t.stable_id}", t.name) for t in competition.entries.filter(roster=None)]
    return dict(in_name_order(names, lambda pair: pair[1]))


def _game_row(seat: Seat) -> Context:
    """A finished game, from this seat's side."""
    game = seat.link.game
    others = [side for side in range(len(game.sides)) if side != seat.side]
    result = results_of(len(game.sides), tuple(game.winners), game.reason)[seat.side]
    partners = (name for at, name in enumerate(game.sides[seat.side]) if at != seat.position)
    return {
        "seat": seat,
        "outcome": _OUTCOMES[result],
        "score": scoreline([game.totals[side] for side in (seat.side, *others) if game.scored]),
        "partners": " & ".join(partners),
        "opponents": ", ".join(game.side_names[side] for side in others),
    }
