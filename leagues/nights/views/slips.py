"""The grid that takes a stack of paper slips."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from leagues.core.refusals import MatchChanged
from leagues.core.views import actor, render_page, seen_in
from leagues.matches.no_score import why_score_needed
from leagues.matches.seen import check_sides
from leagues.matches.services.results import matches_of
from leagues.matches.services.whole_match import check_games_won, enter_games_won
from leagues.matches.table_queue import load_queue
from leagues.models import Match
from leagues.nights.queries import Tonight
from leagues.nights.services.corrections import corrected_draw
from leagues.nights.services.slips import Slip, check_slip, enter_slip
from leagues.nights.slip_form import SlipForm
from leagues.nights.slip_rows import GamesWonRow, SlipRow, slip_rows, takes_games_won
from leagues.nights.views.actions import posted_number
from leagues.nights.views.screen import night_page
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import listed

# In the address, for a grid with one row for each match.
GAMES_WON = "games-won"


@dataclass(frozen=True)
class Answer:
    """What became of a row: "fine", "saved", "wrong", or "refused" if a note can overrule."""

    state: str
    message: str
    seen: str  # What the row's next save names.
    # The game's result, if this answer is the first to show it: in words, and for each field.
    saved_score: str = ""
    saved_fields: dict[str, object] | None = None
    # With a table queue a result moves others too: the first table of each match now, by its id.
    tables: dict[int, int | None] | None = None

    @classmethod
    def showing(cls, row: SlipRow, state: str, message: str) -> "Answer":
        return cls(state, message, row.seen, row.saved_score, dict(SlipForm(row=row).initial))


@night_page
def slips(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    """A row posts here. The grid's script asks for JSON, and with `check` nothing is saved."""
    if request.method != "POST":
        return _grid(request, tonight)
    scripted = "application/json" in request.headers.get("Accept", "")
    try:
        form = SlipForm(request.POST, row=_posted_row(request, tonight))
        answer = _check_or_save(request, tonight, form)
    except Refusal as refusal:
        if scripted:
            return JsonResponse(asdict(Answer("wrong", str(refusal), seen_in(request))))
        raise
    if scripted:
        return JsonResponse(asdict(answer))
    if answer.state == "saved":
        messages.success(request, f"{form.row.label}: {answer.message}")
        return redirect(request.get_full_path())
    return _grid(request, tonight, (form, answer))


def _check_or_save(request: HttpRequest, tonight: Tonight, form: SlipForm) -> Answer:
    row, seen = form.row, seen_in(request)
    check_sides(row.match, seen)  # What was typed for other people is not shown again.
    if not form.is_valid():
        return Answer("wrong", form.first_error, seen)
    try:
        if "check" in request.POST:
            return Answer("fine", _who_won(row, _check(row, form.slip)), seen)
        winners = _save(row, form.slip, actor(request), seen)
    except MatchChanged as changed:
        if changed.other_sides:
            raise
        message = f"{changed} To replace that, save this slip again."
        return Answer.showing(_posted_row(request, tonight), "wrong", message)
    except Refusal as refusal:
        return Answer("refused" if refusal.code else "wrong", str(refusal), seen)
    now = _posted_row(request, tonight)
    replaced = "" if row.saved_score in {"", now.saved_score} else f" in place of {row.saved_score}"
    message = f"Saved{replaced}. {_who_won(row, winners)}"
    if replaced and corrected_draw(tonight.stage):
        message += " That changes the draw: see Tonight."
    answer = Answer.showing(now, "saved", message)
    if not tonight.stage.handler.queues_for_tables:
        return answer
    return replace(
        answer, tables={m.id: m.table for m in load_queue(tonight.competition.pk).matches}
    )


def _check(row: SlipRow, slip: Slip) -> Sequence[int]:
    """This and `_save` return the winners."""
    if isinstance(row, GamesWonRow):
        return check_games_won(row.match, slip.totals)
    return check_slip(row.match, slip).winners


def _save(row: SlipRow, slip: Slip, by: Actor, seen: str) -> Sequence[int]:
    if isinstance(row, GamesWonRow):
        enter_games_won(row.match, slip.totals, by=by, seen=seen)
        return _check(row, slip)
    return list(enter_slip(row.match, slip, by=by, seen=seen).game.winners)


def _who_won(row: SlipRow, winners: Sequence[int]) -> str:
    if len(winners) == len(row.columns):
        return "A draw."
    return f"Won by {listed(row.columns[side].name for side in winners)}."


def _posted_row(request: HttpRequest, tonight: Tonight) -> SlipRow:
    # By id, which a redraw never uses again, so a stale page cannot score other people's game.
    matches = matches_of(tonight.competition, [posted_number(request, "match")])
    for row in slip_rows(matches, games_won=GAMES_WON in request.GET):
        if row.key == request.POST.get("row"):
            return row
    raise Refusal("That game is no longer to be played. Reload the page to see the round as it is.")


def _grid(
    request: HttpRequest, tonight: Tonight, posted: tuple[SlipForm, Answer] | None = None
) -> HttpResponse:
    called = tonight.round is not None and tonight.round.time_called
    rows = [
        posted
        if posted and posted[0].row.key == row.key
        else (SlipForm(row=row, time_called=called), _as_stored(row))
        for row in slip_rows(tonight.matches, games_won=GAMES_WON in request.GET)
    ]
    page = tonight.competition.url("slips")
    context = {
        "rows": rows,
        "grid": f"{page}{tonight.query}&round={tonight.round.number if tonight.round else ''}",
        "games_won": GAMES_WON in request.GET,
        "offers_games_won": any(takes_games_won(form.row.match) for form, _ in rows),
        "score_needed": why_score_needed(tonight.stage),
    }
    return render_page(request, tonight.competition, "nights/slips", tonight=tonight, **context)


def _as_stored(row: SlipRow) -> Answer:
    if row.match.confirmation == Match.Confirmation.DISPUTED:
        return Answer("", "Disputed. Save it to settle that.", row.seen)
    if row.saved_score:
        return Answer("saved", "Saved.", row.seen)
    begun = row.game and row.game.hands_played
    return Answer("", "Being scored on a phone. A slip replaces that." if begun else "", row.seen)
