"""The grid that takes a stack of paper slips."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from leagues.desk.slips import SlipRow, slip_rows
from leagues.desk.tonight import Tonight
from leagues.forms.slip import SlipForm
from leagues.problems import REFUSALS, Problem
from leagues.services.night.slips import check_slip, enter_slip
from leagues.views.asking import actor
from leagues.views.night.requests import night_page, posted_number
from scoring.engine import Refusal
from scoring.engine.wording import listed


@night_page
def slips(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    """A row posts here. The grid's script asks for JSON, and with `check` nothing is saved."""
    if request.method != "POST":
        return _grid(request, tonight)
    scripted = "application/json" in request.headers.get("Accept", "")
    try:
        form = SlipForm(request.POST, row=_posted_row(request, tonight))
    except Problem as problem:
        if scripted:
            return JsonResponse({"state": "wrong", "message": str(problem)})
        raise
    state, message = _judge(request, form)
    if scripted:
        return JsonResponse({"state": state, "message": message})
    if state == "saved":
        messages.success(request, f"{form.row.label}: {message}")
        return redirect(request.get_full_path())
    return _grid(request, tonight, typed=form, state=state, message=message)


def _judge(request: HttpRequest, form: SlipForm) -> tuple[str, str]:
    """What became of the row: "fine", "saved", "wrong", or "refused" if a note can overrule."""
    if not form.is_valid():
        return "wrong", form.complaint
    row, slip = form.row, form.slip
    try:
        if "check" in request.POST:
            return "fine", _verdict(row, list(check_slip(row.match, slip).winners))
        game = enter_slip(row.match, slip, by=actor(request)).game
    except REFUSALS as refusal:
        return "refused" if isinstance(refusal, Refusal) else "wrong", str(refusal)
    return "saved", f"Saved. {_verdict(row, game.winners)}"


def _verdict(row: SlipRow, winners: list[int]) -> str:
    if len(winners) == len(row.columns):
        return "A draw."
    return f"Won by {listed(row.columns[side].name for side in winners)}."


def _posted_row(request: HttpRequest, tonight: Tonight) -> SlipRow:
    # By id, which a redraw never uses again, so a stale page cannot score other people's game.
    matches = tonight.stage.matches.filter(pk=posted_number(request, "match"))
    for row in slip_rows(matches):
        if row.key == request.POST.get("row"):
            return row
    raise Problem("That game is no longer to be played. Reload the page to see the round as it is.")


def _grid(
    request: HttpRequest, tonight: Tonight, typed: SlipForm | None = None, **answer: str
) -> HttpResponse:
    called = tonight.round is not None and tonight.round.time_called
    forms = [
        typed if typed and typed.row.key == row.key else SlipForm(row=row, time_called=called)
        for row in slip_rows(tonight.matches)
    ]
    context = {
        "competition": tonight.competition,
        "tonight": tonight,
        "forms": forms,
        "has_target": tonight.stage.rule_set.target is not None,
        "answer": answer,
    }
    return render(request, "leagues/night/slips.html", context)
