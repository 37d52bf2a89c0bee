"""Table cards, the night's code and match links: opening a game by one, printing and revoking."""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from leagues.core.access import organiser_page
from leagues.core.printed import note_printing
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, ask, confirmed, done, render_page, submit
from leagues.matches import table_keys
from leagues.matches.forms import CodeForm, TablesForm
from leagues.matches.services import table_cards
from leagues.matches.services.table_queue import call_if_due
from leagues.matches.table_keys import Place, TableKey
from leagues.models import Competition, Match, Night, Table
from leagues.models.stages import formats_with
from pitchleague.plumbing.compiled import CompiledQuery
from pitchleague.plumbing.gone import Gone
from pitchleague.plumbing.links import public_link
from pitchleague.plumbing.resending import safe_to_repeat
from pitchleague.plumbing.throttles import RateLimit
from scoring.engine import Refusal
from scoring.engine.wording import listed
from scoring.views.entering import enter

# Only wrong guesses count, and there are enough for a hall that shares one address.
WRONG_CODES = RateLimit("night-code", tries=40, seconds=600)
_IN_SIGHT = Table.objects.filter(competition__club__hidden_at=None)
_TABLE = CompiledQuery(_IN_SIGHT.select_related("competition__club"), "key")


@never_cache
@organiser_page
def cards(request: HttpRequest, competition: Competition) -> HttpResponse:
    tables = list(competition.tables.all())
    form = TablesForm(request.POST or None, initial={"count": len(tables) or None})
    if submit(form, lambda data: table_cards.add_tables(competition, **data)):
        return redirect(competition.url("table-cards"))
    context = {
        "tables": tables,
        "form": form,
        "night": _code_night(competition),
        "set_aside": table_cards.set_aside_games(competition).select_related("game"),
        "code_link": public_link(request, reverse("night-code")),
    }
    return render_page(request, competition, "matches/cards", **context)


@never_cache
@organiser_page
@require_safe
def printed_cards(request: HttpRequest, competition: Competition) -> HttpResponse:
    """Every table's card, or with `?table=` just one."""
    only = request.GET.get("table")
    links = {
        table.number: public_link(request, reverse("table-card", args=[table.key]))
        for table in competition.tables.all()
        if only in (None, str(table.number))
    }
    if not links:
        raise Refusal("There are no tables to print yet. Say how many the hall has.")
    note_printing(competition, "Table cards", request.path, links)
    from leagues.matches.table_cards_pdf import cards_pdf  # ReportLab loads only when needed.

    code_link = public_link(request, reverse("night-code"))
    pdf = cards_pdf(links, competition.club.name, competition.name, code_link)
    headers = {"Content-Disposition": f'inline; filename="{competition.slug}-table-cards.pdf"'}
    return HttpResponse(pdf, content_type="application/pdf", headers=headers)


@organiser_page
def revoke_card(request: HttpRequest, competition: Competition, table: int) -> HttpResponse:
    found = get_object_or_404(competition.tables, number=table)
    question, back = f"Revoke the card of {found}?", competition.url("table-cards")
    if confirmed(request, question):
        table_cards.revoke_card(found, by=actor(request))
        return done(request, back, f"The old card of {found} no longer works. Print its new one.")
    detail = "The printed card, and every phone that scanned it, will stop working at once."
    return ask(request, competition, question, detail, verb="Revoke", back=back, danger=True)


@organiser_page
def revoke_code(request: HttpRequest, competition: Competition) -> HttpResponse:
    question, back = "Change the night’s code?", competition.url("table-cards")
    if confirmed(request, question):
        if night := _code_night(competition):
            table_cards.revoke_code(night, by=actor(request))
        return redirect(back)
    detail = "Every phone that typed the old code will stop scoring until it has the new one."
    return ask(request, competition, question, detail, verb="Change", back=back)


@organiser_page
def revoke_old_link(request: HttpRequest, competition: Competition, game_id: UUID) -> HttpResponse:
    """That of a match that has left the draw."""
    found = get_object_or_404(competition.games, game=game_id)
    question, back = f"Revoke the link of {found.game}?", competition.url("table-cards")
    if confirmed(request, question):
        table_cards.revoke_removed_link(found, by=actor(request))
        return done(request, back, "That link no longer works.")
    detail = "Phones that opened it can no longer see its games or send hands for them."
    return ask(request, competition, question, detail, verb="Revoke", back=back, danger=True)


@organiser_page
def play_on(request: HttpRequest, competition: Competition) -> HttpResponse:
    back, rounds = competition.url("manage"), list(table_keys.left_unfinished(competition))
    if not rounds:
        return redirect(back)
    detail = f"Until 5 a.m. the table cards will open the games of {listed(map(str, rounds))}."
    if request.method == "POST":
        table_cards.play_on_tonight(competition, by=actor(request))
        return done(request, back, detail)
    return ask(request, competition, "Play on tonight?", verb="Play on", back=back, detail=detail)


@never_cache
@require_safe
def table_card(request: HttpRequest, key: str) -> HttpResponse:
    if (table := _TABLE.first(key)) is None:
        return revoked_card(request)
    call_if_due(table.competition)
    return open_table(request, TableKey(table))


@safe_to_repeat
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def night_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(request.POST or None)
    if form.is_valid():
        WRONG_CODES.check(request)
        nights = Night.objects.filter(
            code=form.cleaned_data["code"], competition__club__hidden_at=None
        )
        if (night := nights.last()) is None:
            WRONG_CODES.spend(request)
            form.add_error("code", "That is not tonight’s code. Check it with the organiser.")
        elif table := night.competition.tables.filter(number=form.cleaned_data["table"]).first():
            call_if_due(night.competition)
            table_key = TableKey(table, night)
            if table_key.place() or table_key.opened_night():
                return open_table(request, table_key)
            form.add_error("table", f"No game is open at {table} under this code.")
        else:
            form.add_error("table", "There is no table with that number.")
    return render(request, "leagues/matches/code.html", {"form": form})


@never_cache
@require_safe
def match_link(request: HttpRequest, key: str) -> HttpResponse:
    match = Match.objects.filter(key=key, stage__competition__club__hidden_at=None).first()
    if match is None:
        advice = "Ask the organiser for the match’s new link."
        return _closed(request, "This link no longer works", advice, status=404)
    if not table_keys.open_by_link(match):
        return _closed(request, "This match is closed", "Only the organiser can change it now.")
    boards = [str(board) for board in range(1, match.stage.tables_per_match + 1)]
    board = request.GET.get("table", "1" if len(boards) == 1 else "")
    if board not in boards:
        advice = "This match is played on more than one table."
        return _closed(request, "Which table are you at?", advice, boards=boards)
    return open_place(request, Place(match, boards.index(board)), key)


def _code_night(competition: Competition) -> Night | None:
    """The night whose games the cards open now or, failing that, the next."""
    today, nights = tonights_date(competition.club), competition.nights
    matches = table_keys.playing_tonight(competition)
    playing = nights.filter(pk__in=matches.values("night"))
    to_play = matches.exclude(status=Match.Status.FINISHED)
    return (
        playing.filter(date=today).first()
        or playing.filter(pk__in=to_play.values("night")).first()
        or playing.last()
        or nights.filter(date__gte=today, called_off=False, finished=False).first()
    )


def revoked_card(request: HttpRequest) -> HttpResponse:
    advice = "Ask the organiser for this table’s new card, or for tonight’s code."
    return _closed(request, "This card no longer works", advice, status=404)


def open_table(request: HttpRequest, table_key: TableKey) -> HttpResponse:
    place = table_key.place()
    if not (place and place.match.status == Match.Status.PLAYING) and table_key.opened_night():
        return redirect("free-table", table_key.token)
    if place:
        return open_place(request, place, table_key.key)
    advice = "The card opens its game as soon as the organiser starts the round."
    if table_keys.left_unfinished(table_key.table.competition).exists():
        advice = "The open round is from an earlier night. Ask the organiser to start play tonight."
    elif not table_key.table.competition.stages.filter(format__in=formats_with("has_draw")):
        advice = "Ask the organiser to open the night. The card then starts a game."
    return _closed(request, f"Nothing to score at {table_key.table} yet", advice)


def open_place(request: HttpRequest, place: Place, key: str) -> HttpResponse:
    try:
        game = table_cards.game_at(place)
    except Gone:  # The round was drawn again meanwhile, so the card leads to another match.
        return redirect(request.get_full_path())
    except Refusal as refusal:
        return _closed(request, "The organiser has something to put right", str(refusal))
    if game is None:
        advice = "It is a bye or a forfeit, or it is still waiting for one of its sides."
        return _closed(request, "This match has no game to score", advice)
    return enter(request, game, key)


def _closed(
    request: HttpRequest, heading: str, advice: str, status: int = 200, boards: Sequence[str] = ()
) -> HttpResponse:
    context = {"heading": heading, "advice": advice, "boards": boards, "gone": status == 404}
    response = render(request, "leagues/matches/closed.html", context, status=status)
    response["Referrer-Policy"] = "no-referrer"  # The address holds the key.
    return response
