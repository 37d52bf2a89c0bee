"""Reading the night, and the numbers that name things on it, from a request."""

from collections.abc import Callable
from datetime import date
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from leagues.competitions.services.stages import current_stage
from leagues.core.access import View, go_back, organiser_page
from leagues.core.fields import DayField
from leagues.core.live import number_in
from leagues.core.views import actor
from leagues.models import Competition, Entry, Match, Round
from leagues.nights.queries.tonight import Tonight, usual_night
from scoring.actors import Actor
from scoring.engine import Refusal

NightView = Callable[[HttpRequest, Tonight], HttpResponseBase]
Action = Callable[[HttpRequest, Tonight, Actor], HttpResponseBase | None]


def night_page(view: NightView) -> View:
    """An organiser's page about the night in `?night=`, or else the usual one."""

    @organiser_page
    @wraps(view)
    def page(request: HttpRequest, competition: Competition) -> HttpResponseBase:
        stage = current_stage(competition)
        day = _date(request.GET["night"]) if request.GET.get("night") else usual_night(stage)
        tonight = Tonight(stage, day, number_in(request, "round"))
        try:
            return view(request, tonight)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return go_back(request, tonight.url())

    return page


def night_action(action: Action) -> View:
    """A button on the screen. Unless the action answers for itself, it leads back there."""

    @night_page
    @require_POST
    @wraps(action)
    def page(request: HttpRequest, tonight: Tonight) -> HttpResponseBase:
        return action(request, tonight, actor(request)) or go_back(request, tonight.url())

    return page


def posted_number(request: HttpRequest, name: str) -> int:
    """Or 0, which nothing is numbered, if there is no number there."""
    text = request.POST.get(name, "").strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 16 else 0


def posted_entry(request: HttpRequest, tonight: Tonight) -> Entry:
    if entry := tonight.competition.entries.filter(number=posted_number(request, "entry")).first():
        return entry
    raise Refusal("Choose someone who is on the list.")


def posted_round(request: HttpRequest, tonight: Tonight) -> Round:
    if round_ := tonight.stage.rounds.filter(number=posted_number(request, "round")).first():
        return round_
    raise Refusal("That round is no longer in the draw.")


def posted_match(request: HttpRequest, tonight: Tonight) -> Match:
    if match := tonight.stage.matches.filter(number=posted_number(request, "match")).first():
        return match
    raise Refusal("That match is no longer in the draw.")


def _date(text: str) -> date:
    try:
        day: date = DayField().clean(text)
    except ValidationError:
        raise Refusal("Give the night as a date, such as 2026-01-06.") from None
    return day
