"""The page for a table that someone has left in mid-round."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from leagues.core.access import organiser_page
from leagues.core.views import actor, ask, done, seen_in, submit
from leagues.matches.seen import check_sides, seen_text
from leagues.models import Competition, Match
from leagues.nights.forms import LeavingForm
from leagues.nights.services import leaving

_DETAIL = (
    "Whoever takes the seat plays on from the present score, for their own points. If nobody does, "
    "the game is set aside and the others score as if they had sat out. You can take this back "
    "until that table plays another hand."
)


@organiser_page
def leave(request: HttpRequest, competition: Competition, stage: int, match: int) -> HttpResponse:
    matches = Match.objects.filter(stage__competition=competition, stage__number=stage)
    found = get_object_or_404(matches, number=match)
    by, seen = actor(request), seen_in(request)
    check_sides(found, seen)
    leaving.check_can_be_left(found)
    seated, free = leaving.seated_at(found), leaving.free_to_sit_in(found)
    form = LeavingForm(request.POST or None, seated=seated, free=free)
    back = f"{competition.url('manage')}?night={found.night.date}"
    names = {entry.number: entry.name for entry in (*seated, *free)}
    if submit(form, lambda data: leaving.leave_table(found, **data, by=by, seen=seen)):
        gone, sitter = (names.get(form.cleaned_data[who]) for who in ("leaver", "replacement"))
        outcome = f"{sitter} took the seat of {gone}." if sitter else "The others sit out."
        return done(request, back, f"{outcome} Later draws leave {gone} out.")
    shown = {"verb": "Give up their seat", "back": back, "seen": seen_text(found)}
    question = "Has someone left this table for the night?"
    return ask(request, competition, question, _DETAIL, form=form, danger=True, **shown)
