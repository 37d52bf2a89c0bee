"""A game's read-only live page."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from scoring import paper, wording
from scoring.engine.wording import figure
from scoring.host import Access, Confirmation, Occasion
from scoring.ledger import Ledger
from scoring.models import Game
from scoring.polling import fragment, fragment_response
from scoring.records import ledger_of
from scoring.running_score import running_score
from scoring.services.access import Visitor
from scoring.sheets import Sheet, announced_dealer
from scoring.views.access import actor_of, occasion_of, readable_game

_CONFIRMATIONS = {
    Confirmation.CONFIRMED: "Confirmed.",
    Confirmation.DISPUTED: "Disputed, and with the organiser.",
}


@require_safe
def game_page(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = readable_game(request, game_id)
    occasion = occasion_of(game)
    context = {
        "game": game,
        "occasion": occasion,
        "may_score": Visitor(game, actor_of(request)).access >= Access.SCORE,
        "live": fragment(str(game.pk), (game.version, occasion), partial(_live, game, occasion)),
    }
    return render(request, "scoring/game.html", context)


@require_safe
def game_fragment(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = readable_game(request, game_id)
    occasion = occasion_of(game)
    draw = partial(_live, game, occasion)
    return fragment_response(request, str(game.pk), (game.version, occasion), draw)


def sheet_context(game: Game, ledger: Ledger, occasion: Occasion) -> dict[str, Any]:
    """What the templates `_totals.html` and `_sheet.html` show."""
    sheet = ledger.sheet
    winners, verdict = sheet.result[1], wording.verdict(sheet)
    confirmation = _CONFIRMATIONS.get(occasion.confirmation, "")
    return {
        "game": game,
        "occasion": occasion,
        "sheet": sheet,
        "totals": [
            {"name": name, "total": figure(total) if sheet.score else "–", "won": side in winners}
            for side, (name, total) in enumerate(zip(game.side_names, sheet.totals, strict=True))
        ],
        "verdict": verdict,
        "status": confirmation if verdict else _next_hand(game, sheet),
        "sheet_class": _sheet_class(len(game.sides)),
        "rows": paper.paper_rows(sheet),
    }


def _next_hand(game: Game, sheet: Sheet) -> str:
    seat = announced_dealer(game, sheet)
    dealer = sheet.board.dealer if seat is None else sheet.start.seats[seat]
    return f"Hand {sheet.board.hands_played + 1} · Dealer: {dealer}"


def _sheet_class(sides: int) -> str:
    if sides > 4:
        return "several five-or-more"
    return "several" if sides > 2 else ""


def _live(game: Game, occasion: Occasion) -> str:
    prefetch_related_objects([game], "hands")
    ledger = ledger_of(game)
    extras = {"chart": running_score(ledger.sheet), "history": paper.history(game, ledger)}
    return render_to_string("scoring/_live.html", sheet_context(game, ledger, occasion) | extras)
