"""Scoring and settling with plain forms, which need no script."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from pitchleague.plumbing.resending import safe_to_repeat
from pitchleague.plumbing.throttles import ANONYMOUS_WRITES
from scoring import services, wording
from scoring.clash_question import clash_question
from scoring.engine import Refusal
from scoring.forms import FORMS, FinalForm, LineForm, UndoForm, filled_from, usual_form
from scoring.host import Access, host
from scoring.ledger import CONFLICTS, Choice, Ledger
from scoring.lines import line_json
from scoring.models import Game
from scoring.records import ledger_of
from scoring.services.access import Visitor
from scoring.services.endings import next_step, where_next
from scoring.sheets import announced_dealer
from scoring.views.access import actor_of, occasion_of, readable_game
from scoring.views.watching import sheet_context


@safe_to_repeat  # Each line has an id.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def plain_pad(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """`?kind=` picks the form, and `?correct=` names the line that it replaces."""
    game = readable_game(request, game_id)
    visitor = Visitor(game, actor_of(request))
    visitor.require(Access.LATE)
    ledger = ledger_of(game)
    sheet = ledger.sheet
    target = next((i for i, _ in sheet.lines if str(i) == request.GET.get("correct")), None)
    if "correct" in request.GET and target is None:
        messages.error(request, "That line is no longer on the sheet.")
        return redirect("pad-form", game.pk)

    kind, form = _form(request, game, ledger, target)
    if isinstance(form, FinalForm) and visitor.access is Access.MANAGE:
        form.offer_overrule()
    if form.is_valid() and _save(request, game, form, target):
        return redirect("pad" if "pad" in request.GET else "pad-form", game.pk)

    undone = target or next(reversed(sheet.ids), None)
    may_score = visitor.access >= Access.SCORE
    context = sheet_context(game, ledger, occasion_of(game)) | {
        "may_score": may_score,
        "may_correct": may_score and not sheet.final,
        "form": form if target or form.is_bound or kind == "final" or not sheet.outcome else None,
        "kinds": _kinds(ledger, kind, correcting=target is not None),
        "target": target,
        "undo": UndoForm(sheet, None, {"after": ledger.last, "target": undone}) if undone else None,
        "undone": wording.line_name(sheet, undone),
        "question": clash_question(ledger) if may_score else None,
        "next_step": next_step(game, visitor),
        "where_next": where_next(game),
    }
    return render(request, "scoring/plain.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def review(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Shows held lines beside the sheet, and takes a person's choice."""
    game, actor = readable_game(request, game_id), actor_of(request)
    visitor = Visitor(game, actor)
    visitor.require(Access.SCORE)
    ledger = ledger_of(game)
    question = clash_question(ledger)
    if request.method == "POST":
        choice = request.POST.get("choice", "")
        if question and request.POST.get("id") == str(question.id) and choice in tuple(Choice):
            through = next((i for i in ledger.held if str(i) == request.POST.get("through")), None)
            shown = request.POST.get("seen", "")
            seen = int(shown) if shown.isdecimal() and len(shown) < 10 else None
            try:
                services.settle_clash(
                    game, question.id, Choice(choice), by=actor, through=through, seen=seen
                )
            except Refusal as refusal:
                messages.error(request, refusal.message)
        return redirect("game-review", game.pk)
    context = sheet_context(game, ledger, occasion_of(game)) | {"question": question}
    if game.hosted and visitor.access == Access.MANAGE:
        context["desk_url"] = host().desk_url(game)
    return render(request, "scoring/review.html", context)


def _form(
    request: HttpRequest, game: Game, ledger: Ledger, target: UUID | None
) -> tuple[str, LineForm]:
    sheet = ledger.sheet
    initial: dict[str, Any] = {"dealer": announced_dealer(game, sheet)}
    kind = usual_form(sheet.start.rules)
    if target and (line := sheet.line(target)):
        kind, initial = filled_from(line_json(line, sheet.start.seating))
    kind = request.GET.get("kind", kind)
    if kind not in FORMS:
        raise Http404
    return kind, FORMS[kind](sheet, request.POST or None, initial | {"after": ledger.last})


def _kinds(ledger: Ledger, current: str, *, correcting: bool) -> dict[str, str]:
    rules = ledger.sheet.start.rules
    hidden = {current, "undo", "final" if correcting else ""}
    if rules.min_bid is None or rules.all_pass not in ("redeal", "next_dealer"):
        hidden.add("pass")
    return {kind: form.title for kind, form in FORMS.items() if kind not in hidden}


def _save(request: HttpRequest, game: Game, form: LineForm, target: UUID | None) -> bool:
    line = {"correct": str(target), "line": form.line()} if target else form.line()
    sent = {name: form.cleaned_data[name] for name in ("line_id", "after")}
    try:
        receipt, _ = services.record_line(game, line, **sent, by=actor_of(request))
    except Refusal as refusal:
        form.add_error(None, refusal.message)
        return False
    if receipt in CONFLICTS:
        messages.warning(request, CONFLICTS[receipt])
    return True
