"""The desk's page and its live part. `nights/desk/` decides what they show."""

from collections.abc import Callable
from datetime import date
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string

from leagues.competitions.services.attendance import not_expected
from leagues.competitions.services.stages import current_stage
from leagues.core.access import View, go_back, organiser_page
from leagues.core.fields import DayField
from leagues.core.live import hands_version, number_in
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.matches.services.table_queue import call_if_due
from leagues.matches.substitutes import stand_ins
from leagues.models import Competition, Player
from leagues.nights import queries
from leagues.nights.desk import tables
from leagues.nights.desk.attention import attention_items
from leagues.nights.desk.finish import finish_note
from leagues.nights.desk.links import links
from leagues.nights.desk.state import Desk
from leagues.nights.desk.steps import next_step
from leagues.nights.forms import NightOptionsForm, OpenGameForm
from leagues.nights.queries import Tonight
from leagues.planning.queries import forecast_tick, is_tournament
from scoring.engine import Refusal
from scoring.polling import fragment, fragment_response


def night_page(view: Callable[[HttpRequest, Tonight], HttpResponseBase]) -> View:
    """An organiser's page about the night in `?night=`, or else the usual one."""

    @organiser_page
    @wraps(view)
    def page(request: HttpRequest, competition: Competition) -> HttpResponseBase:
        stage = current_stage(competition)
        day = _asked_night(request) or queries.usual_night(stage)
        tonight = Tonight(stage, day, number_in(request, "round"))
        try:
            return view(request, tonight)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return go_back(request, tonight.url())

    return page


@night_page
def manage(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    call_if_due(tonight.competition)
    tonight.competition.refresh_from_db(fields=["live_version"])
    return screen(request, tonight)


@night_page
def live(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    return fragment_response(request, *_live(tonight))


def screen(request: HttpRequest, tonight: Tonight, **shown: object) -> HttpResponse:
    """`shown` is a draw's preview, or a form to show again with its errors."""
    if tonight.competition.archived:
        about = {"competition": tonight.competition, "tonight": tonight}
        return render(request, "leagues/nights/over.html", about)
    stage, today = tonight.stage, tonights_date(tonight.competition.club)
    unticked = {arrival.entry.pk for arrival in tonight.arrivals if arrival.here is None}
    context = _arrangements_of(tonight) | {
        "nights": sorted({*queries.nights_of(stage), tonight.day, today}),
        "here": sum(arrival.here is True for arrival in tonight.arrivals),
        "unticked": len(unticked),
        "still_expected": unticked and unticked - not_expected(stage, tonight.day),
        "ticks_decide": stage.number == 1 and is_tournament(tonight.competition),
        "options_form": NightOptionsForm(stage=stage) if tonight.by_rounds else None,
        "game_form": None if stage.handler.has_draw else OpenGameForm(tonight=tonight),
        "live": None if "preview" in shown else fragment(*_live(tonight)),
    }
    return render(request, "leagues/nights/screen.html", context | shown)


def _arrangements_of(tonight: Tonight) -> dict[str, object]:
    """What `_arrangements.html` shows: substitutes, pins and moving a table."""
    competition = tonight.competition
    playing = Player.objects.filter(roster_places__entry__competition=competition).distinct()
    members = competition.club.players.filter(retired=False).values_list("name", flat=True)
    return {
        "competition": competition,
        "tonight": tonight,
        "arrivals": tonight.arrivals,
        "pinned": [arrival.entry for arrival in tonight.arrivals if arrival.entry.pinned_table],
        "playing": in_name_order(playing),
        "members": in_name_order(members),
        "substitutions": stand_ins(competition, tonight.day),
    }


def _asked_night(request: HttpRequest) -> date | None:
    try:
        day: date | None = DayField(required=False).clean(request.GET.get("night"))
    except ValidationError:
        raise Refusal("Give the night as a date, such as 2026-01-06.") from None
    return day


def _live(tonight: Tonight) -> tuple[str, object, Callable[[], str]]:
    competition = tonight.competition
    name = f"desk {tonight.stage.pk} {tonight.day} {tonight.asked_round}"
    tick = forecast_tick() if tonight.stage.handler.queues_for_tables else None
    version = hands_version(competition), tonights_date(competition.club), tick
    return name, version, lambda: _render_live(tonight)


def _render_live(tonight: Tonight) -> str:
    if tonight.competition.archived:
        about = {"competition": tonight.competition, "tonight": tonight}
        return render_to_string("leagues/nights/_over.html", about)
    desk = Desk(tonight)
    step, items = next_step(desk), attention_items(desk)
    finish = finish_note(desk)
    offered = {button.url for button in [*step.buttons, *(finish.buttons if finish else ())]}
    context = {
        "competition": tonight.competition,
        "tonight": tonight,
        "night": desk.night,
        "step": step,
        "finish": finish,
        "attention": [item for item in items if not item.earlier],
        "earlier": [item for item in items if item.earlier],
        "shows_queue": desk.queues and bool(desk.queue.matches),
        "tables": tables.table_cards(desk),
        "free": tables.free_tables(desk),
        "out": tables.sitting_out(desk),
        "departures": list(tables.departures(desk)),
        "waiting": tables.waiting_lines(desk),
        "later": tables.later_lines(desk),
        "results": tables.result_lines(desk),
        "links": [link for link in links(desk) if link.url not in offered],
    }
    return render_to_string("leagues/nights/_live.html", context)
