"""Scanning a table's card, typing the night's code, or following a match's link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from leagues.matches.forms import CodeForm
from leagues.matches.services.table_cards import game_at
from leagues.matches.table_keys import Place, TableKey, left_unfinished, open_by_link
from leagues.models import Match, Night, Table
from pitchleague.plumbing.gone import Gone
from pitchleague.plumbing.resending import safe_to_repeat
from pitchleague.plumbing.throttles import RateLimit
from scoring.engine import Refusal
from scoring.views.access import enter

# Only wrong guesses count, and there are enough for a hall that shares one address.
WRONG_CODES = RateLimit("night-code", tries=40, seconds=600)


@never_cache
@require_safe
def table_card(request: HttpRequest, key: str) -> HttpResponse:
    table = Table.objects.select_related("competition__club").filter(key=key).first()
    if table is None:
        advice = "Ask the organiser for this table’s new card, or for tonight’s code."
        return _closed(request, "This card no longer works", advice, status=404)
    return _open_table(request, TableKey(table))


@safe_to_repeat
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def night_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if form.is_valid():
        WRONG_CODES.check(request)
        nights = Night.objects.filter(code=form.cleaned_data["code"])
        if (night := nights.last()) is None:
            WRONG_CODES.spend(request)
            form.add_error("code", "That is not tonight’s code. Check it with the organiser.")
        elif table := night.competition.tables.filter(number=form.cleaned_data["table"]).first():
            table_key = TableKey(table, night)
            if table_key.place():
                return _open_table(request, table_key)
            form.add_error("table", f"No round is open at {table} under this code.")
        else:
            form.add_error("table", "There is no table with that number.")
    return render(request, "leagues/matches/code.html", {"form": form})


@never_cache
@require_safe
def match_link(request: HttpRequest, key: str) -> HttpResponse:
    match = Match.objects.filter(key=key).first()
    if match is None:
        advice = "Ask the organiser for the match’s new link."
        return _closed(request, "This link no longer works", advice, status=404)
    if not open_by_link(match):
        return _closed(request, "This match is closed", "Only the organiser can change it now.")
    boards = [str(board) for board in range(1, match.stage.tables_per_match + 1)]
    board = request.GET.get("table", "1" if len(boards) == 1 else "")
    if board not in boards:
        advice = "This match is played on more than one table."
        return _closed(request, "Which table are you at?", advice, boards=boards)
    return _open(request, Place(match, boards.index(board)), key)


def _open_table(request: HttpRequest, table_key: TableKey) -> HttpResponse:
    if place := table_key.place():
        return _open(request, place, table_key.key)
    advice = "The card opens its game as soon as the organiser starts the round."
    if left_unfinished(table_key.table.competition).exists():
        advice = "The open round is from an earlier night. Ask the organiser to start play tonight."
    return _closed(request, f"Nothing to score at {table_key.table} yet", advice)


def _open(request: HttpRequest, place: Place, key: str) -> HttpResponse:
    try:
        game = game_at(place)
    except Gone:  # The round was drawn again meanwhile, so the card leads to another match.
        return redirect(request.get_full_path())
    except Refusal as refusal:
        return _closed(request, "The organiser has something to put right", str(refusal))
    if game is None:
        advice = "It is a bye or a forfeit, or it is still waiting for one of its sides."
        return _closed(request, "This match has no game to score", advice)
    return enter(request, game, key)


def _closed(
    request: HttpRequest,
    heading: str,
    advice: str,
    *,
    status: int = 200,
    boards: list[str] | None = None,
) -> HttpResponse:
    context = {"heading": heading, "advice": advice, "boards": boards, "gone": status == 404}
    response = render(request, "leagues/matches/closed.html", context, status=status)
    response["Referrer-Policy"] = "no-referrer"  # The address holds the key.
    return response
