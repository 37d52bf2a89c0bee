"""The screen itself, and its live part."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from leagues.competitions.queries import first_untouched_round
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date
from leagues.matches.table_keys import left_unfinished
from leagues.models import Player, Substitution
from leagues.nights.forms import NightOptionsForm, OpenGameForm
from leagues.nights.queries.attention import held_games, matters, stale_draw
from leagues.nights.queries.check_in import Arrival, arrivals, door_stamp
from leagues.nights.queries.tables import desk_cards
from leagues.nights.queries.tonight import Tonight, nights_of
from leagues.nights.services.clock import EXTRA_MINUTES
from leagues.nights.services.draws import can_draw
from leagues.nights.services.options import options_of
from leagues.nights.views.requests import night_page
from scoring.polling import fragment, fragment_response


@night_page
def manage(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    if desk := tonight.stage.handler.desk:
        return redirect(desk, *tonight.competition.address)
    return screen(request, tonight)


@night_page
def live(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    return fragment_response(request, *_live(tonight))


def screen(request: HttpRequest, tonight: Tonight, **shown: object) -> HttpResponse:
    """`shown` is a draw's preview, or a form to show again with its errors."""
    stage, competition = tonight.stage, tonight.competition
    door = arrivals(tonight)
    context = arrangements_of(tonight, door) | {
        "nights": sorted({*nights_of(stage), tonight.day, tonights_date(competition.club)}),
        "now": timezone.now(),
        "door_stamp": door_stamp(door),
        "here": sum(arrival.here is True for arrival in door),
        "unticked": sum(arrival.here is None for arrival in door),
        "options_form": NightOptionsForm(stage=stage),
    }
    if not stage.handler.has_draw:
        context["game_form"] = OpenGameForm(stage=stage, players=[each.entry for each in door])
    if "preview" not in shown:
        context["live"] = fragment(*_live(tonight))
    return render(request, "leagues/nights/screen.html", context | shown)


def arrangements_of(tonight: Tonight, door: list[Arrival]) -> dict[str, object]:
    """What `_arrangements.html` shows: substitutes, pins and moving a table."""
    competition = tonight.competition
    substitutions = Substitution.objects.filter(
        night__competition=competition, night__date=tonight.day
    )
    playing = Player.objects.filter(roster_places__entry__competition=competition).distinct()
    members = competition.club.players.filter(retired=False).values_list("name", flat=True)
    return {
        "competition": competition,
        "tonight": tonight,
        "arrivals": door,
        "pinned": [arrival.entry for arrival in door if arrival.entry.pinned_table],
        "playing": in_name_order(playing),
        "members": in_name_order(members),
        "substitutions": substitutions.select_related("player", "absent"),
    }


def _live(tonight: Tonight) -> tuple[str, object, Callable[[], str]]:
    competition = tonight.competition
    name = f"desk {tonight.stage.pk} {tonight.day} {tonight.asked_round}"
    version = competition.live_version, tonights_date(competition.club)
    return name, version, lambda: _render_live(tonight)


def _render_live(tonight: Tonight) -> str:
    stage, options = tonight.stage, options_of(tonight.stage)
    shown = desk_cards(tonight, tonight.matches)
    tables = [table for table in shown if not table.match.is_bye]
    if not stage.handler.has_draw:
        tables.sort(key=lambda table: table.match.finished)
    due = [table for table in tables if table.match.night == tonight.day]
    drawn_here = can_draw(stage)
    last = stage.rounds.last()
    context = {
        "competition": tonight.competition,
        "tonight": tonight,
        "round": tonight.round,
        "night": tonight.competition.nights.filter(date=tonight.day).first(),
        "has_results": stage.matches.filter(night__date=tonight.day, games__counted=True).exists(),
        "door_stamp": door_stamp(arrivals(tonight)),
        "tables": tables,
        "out": [entry.name for each in shown if each.match.is_bye for entry in each.match.entries],
        "unfinished": sum(not table.match.finished for table in due),
        "matters": matters(tonight, tables),
        "held": held_games(tonight.competition),
        "left_open": left_unfinished(tonight.competition),
        "stale": stale_draw(tonight),
        "minutes": options.minutes,
        "extra_minutes": EXTRA_MINUTES,
        "drawn_here": drawn_here,
        "next_number": last.number + 1 if last else 1,
        "can_redraw": drawn_here and last and last.number >= first_untouched_round(stage),
        "all_drawn": stage.handler.draws_partners and len(tonight.rounds) >= options.rounds,
        "later_stage": tonight.competition.stages.filter(number__gt=stage.number).first(),
    }
    return render_to_string("leagues/nights/_live.html", context)
