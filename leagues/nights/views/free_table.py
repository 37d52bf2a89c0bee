"""What a table's card opens in open play, while no game there has begun: choosing who plays."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from leagues.competitions.services.stages import current_stage
from leagues.core.live import number_in
from leagues.matches.queries import listed_match
from leagues.matches.table_keys import Place, TableKey
from leagues.matches.views.table_cards import open_place, open_table, revoked_card
from leagues.models import Match, Stage
from leagues.nights.choosing_players import SIDE_SIZES, Choice, Chooser
from leagues.nights.services.open_play import start_at_table, table_state
from leagues.nights.services.options import table_shape
from pitchleague.plumbing.resending import safe_to_repeat
from pitchleague.plumbing.throttles import ANONYMOUS_WRITES
from scoring.engine import Refusal


@safe_to_repeat
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@ANONYMOUS_WRITES.on_writes
def free_table(request: HttpRequest, token: str) -> HttpResponse:
    """It shows names, so it opens only with a working card or code, on an opened night."""
    if (table_key := TableKey.from_token(token)) is None:
        return revoked_card(request)
    stage = current_stage(table_key.table.competition)
    choice = _choice_in(request, stage)
    if request.method == "POST":
        try:
            sides = choice.sides(stage.competition.entries.in_bulk())
            match = start_at_table(stage, table_key, sides, seen=choice.seen)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())
        return open_place(request, Place(match, 0), table_key.key)

    night, place, state = table_key.opened_night(), table_key.place(), table_state(table_key)
    if night is None:
        return open_table(request, table_key)
    if place and "score" in request.GET:
        return open_place(request, place, table_key.key)
    # The table has changed since choosing began, so the scorer sees it as it is first.
    is_stale = choice.seen not in {"", state}
    is_choosing = choice.seen == state
    status = place and place.match.status
    blank = place.match if place and status == Match.Status.READY else None
    asked = choice if is_choosing else Choice(state, choice.side_size)
    chooser = Chooser(stage, night, asked, blank)
    last = listed_match(place.match) if place else None
    context = {
        "table": table_key.table,
        "competition_name": stage.competition.name,
        "chooser": chooser,
        "way": SIDE_SIZES[choice.side_size],
        "is_stale": is_stale,
        "last": last,
        "is_taken": last and (last.playing or (blank and not is_choosing)),
        "again_url": last and last.finished and chooser.again_url(last),
    }
    return render(request, "leagues/nights/free_table.html", context)


def _choice_in(request: HttpRequest, stage: Stage) -> Choice:
    size = number_in(request, "size")
    if size is None or size not in SIDE_SIZES:
        size = table_shape(stage).side_size
    players = (pk for pk in request.GET.getlist("player") if pk.isdecimal() and len(pk) < 19)
    return Choice(request.GET.get("seen", ""), size, tuple(map(int, players)))
