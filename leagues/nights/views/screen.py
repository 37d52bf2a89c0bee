"""The desk's screen, its live part, and the buttons that it offers for a round."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from leagues.competitions.queries import first_untouched_round
from leagues.competitions.services.stages import current_stage
from leagues.core.access import View, go_back, organiser_page
from leagues.core.fields import DayField
from leagues.core.live import number_in
from leagues.core.names import in_name_order
from leagues.core.tonight import tonights_date, unplayed_nights
from leagues.matches.substitutes import stand_ins
from leagues.matches.table_keys import left_unfinished
from leagues.models import Competition, Player, Round
from leagues.nights import queries
from leagues.nights.forms import NightOptionsForm, OpenGameForm
from leagues.nights.queries import Tonight
from leagues.nights.services.clock import EXTRA_MINUTES
from leagues.nights.services.draws import can_draw
from leagues.nights.services.options import options_of
from scoring.engine import Refusal
from scoring.polling import fragment, fragment_response


@dataclass(frozen=True)
class Button:
    """A link to `url` or, given a round's number, a button that posts that number there."""

    label: str
    url: str
    css: str = "quiet"
    round: int | None = None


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
    if desk := tonight.stage.handler.desk:
        return redirect(desk, *tonight.competition.address)
    return screen(request, tonight)


@night_page
def live(request: HttpRequest, tonight: Tonight) -> HttpResponse:
    return fragment_response(request, *_live(tonight))


def screen(request: HttpRequest, tonight: Tonight, **shown: object) -> HttpResponse:
    """`shown` is a draw's preview, or a form to show again with its errors."""
    stage, today = tonight.stage, tonights_date(tonight.competition.club)
    context = arrangements_of(tonight) | {
        "nights": sorted({*queries.nights_of(stage), tonight.day, today}),
        "here": sum(arrival.here is True for arrival in tonight.arrivals),
        "unticked": sum(arrival.here is None for arrival in tonight.arrivals),
        "options_form": NightOptionsForm(stage=stage),
        "game_form": None if stage.handler.has_draw else OpenGameForm(tonight=tonight),
        "live": None if "preview" in shown else fragment(*_live(tonight)),
    }
    return render(request, "leagues/nights/screen.html", context | shown)


def arrangements_of(tonight: Tonight) -> dict[str, object]:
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
    version = competition.live_version, tonights_date(competition.club)
    return name, version, lambda: _render_live(tonight)


def _render_live(tonight: Tonight) -> str:
    stage, competition, options = tonight.stage, tonight.competition, options_of(tonight.stage)
    shown = queries.desk_cards(tonight, tonight.matches)
    tables = [table for table in shown if not table.match.is_bye]
    if not stage.handler.has_draw:
        tables.sort(key=lambda table: table.match.finished)
    to_play = [t.match for t in tables if t.match.night == tonight.day and not t.match.finished]
    attention = {
        "stale": queries.stale_draw(tonight),
        "held": queries.held_games(competition),
        "left_open": left_unfinished(competition),
        "disputed": queries.disputed_matches(tonight),
        "absentees": queries.absentees(tonight, to_play),
        "overdue": queries.overdue_matches(tonight),
    }
    drawable, last = can_draw(stage), stage.rounds.last()
    all_drawn = stage.handler.draws_partners and len(tonight.rounds) >= options.rounds
    draw_css = "quiet" if tonight.round and (to_play or all_drawn) else ""
    draw = Button(f"Draw round {last.number + 1 if last else 1}", tonight.url("draw"), draw_css)
    night = competition.nights.filter(date=tonight.day).first()
    is_due = tonight.day <= tonights_date(competition.club)
    context: dict[str, object] = {
        **attention,
        "needs_attention": any(attention.values()),
        "competition": competition,
        "tonight": tonight,
        "round": tonight.round,
        "night": night,
        "can_call_off": unplayed_nights(competition).filter(date=tonight.day).exists(),
        "can_finish": night and tables and is_due and not (night.finished or night.called_off),
        "has_results": stage.matches.filter(night__date=tonight.day, games__counted=True).exists(),
        "tables": tables,
        "out": [entry.name for each in shown if each.match.is_bye for entry in each.match.entries],
        "unfinished": len(to_play),
        "draw_button": draw if drawable else None,
        "has_rounds": last is not None,
        "is_last_round": drawable and all_drawn and not tonight.following,
        "can_redraw": drawable and last and last.number >= first_untouched_round(stage),
        "later_stage": competition.stages.filter(number__gt=stage.number).first(),
    }
    if round_ := tonight.round:
        from_slips = round_.status == Round.Status.SCHEDULED and not to_play
        context["round_status"] = "Finished" if from_slips else round_.get_status_display()
        context["buttons"] = list(_round_buttons(tonight, round_, bool(to_play), draw))
        if round_.status == Round.Status.OPEN and to_play:
            context["clock_buttons"] = list(_clock_buttons(tonight, round_, options.minutes))
    return render_to_string("leagues/nights/_live.html", context)


def _round_buttons(
    tonight: Tonight, round_: Round, unfinished: bool, draw: Button
) -> Iterator[Button]:
    stage, following, number = tonight.stage, tonight.following, round_.number
    unopened = round_.status == Round.Status.SCHEDULED
    if unopened and unfinished:
        yield _step(tonight, round_, "open", f"Open round {number}", "")
    elif following and following.status == Round.Status.SCHEDULED:
        css = "quiet" if unfinished else ""
        yield _step(tonight, following, "open", f"Open round {following.number}", css)
    elif following:
        yield Button(f"See round {following.number}", tonight.url(round=following.number))
    elif can_draw(stage) and (stage.handler.draws_ahead or not unfinished):
        yield draw
    yield Button("Type slips", tonight.url("slips", round=number))
    if round_.status == Round.Status.CLOSED:
        yield _step(tonight, round_, "open", f"Reopen round {number}", "quiet")
        yield Button("See the standings", tonight.competition.get_absolute_url())
    elif not (unopened and unfinished):
        yield _step(tonight, round_, "close", f"Close round {number}", "quiet")


def _clock_buttons(tonight: Tonight, round_: Round, minutes: int) -> Iterator[Button]:
    if round_.time_called:
        yield _step(tonight, round_, "play-on", "Play on")
        return
    if round_.clock_ends_at:
        yield _step(tonight, round_, "extend-clock", f"Add {EXTRA_MINUTES} min")
        yield _step(tonight, round_, "play-on", "Stop the clock")
    else:
        yield _step(tonight, round_, "start-clock", f"Start a {minutes} min clock")
    yield _step(tonight, round_, "call-time", "Call time", "danger small")


def _step(
    tonight: Tonight, round_: Round, step: str, label: str, css: str = "quiet small"
) -> Button:
    """A button for `actions.run_round`."""
    return Button(label, tonight.url("run-round", step=step), css, round_.number)
