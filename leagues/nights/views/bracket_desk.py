"""The director's one page: getting ready, and then the tables and their queue."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from leagues.core.access import feed_link, organiser_button, organiser_page
from leagues.core.tonight import tonights_date
from leagues.core.views import actor, render_page
from leagues.formats.advancing import State
from leagues.knockouts import queries as knockouts
from leagues.knockouts.views import back_to_desk, bracket_html, knockout_or_404, preview
from leagues.matches.queries import list_matches
from leagues.matches.services.table_queue import pause_tables
from leagues.matches.table_keys import left_unfinished
from leagues.models import Competition, Match, Stage
from leagues.nights.queries import Tonight, held_games
from leagues.nights.views.screen import arrangements_of
from scoring.polling import fragment, fragment_response


@organiser_page
def page(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockouts.knockout_of(competition)
    if stage is None:
        possible = knockouts.can_have_playoffs(competition)
        return render_page(request, competition, "knockouts/no_knockout", possible=possible)
    if stage.status == Stage.Status.PLANNED:
        return preview(request, stage)
    link = feed_link(request, competition.club, competition.url("embed-bracket"))
    context = {"stage": stage, "live": fragment(*_live(stage)), "embed_link": link}
    return render_page(request, competition, "nights/bracket_desk", **context)


@organiser_page
def live(request: HttpRequest, competition: Competition) -> HttpResponse:
    return fragment_response(request, *_live(knockout_or_404(competition, started=True)))


@organiser_button
def pause(request: HttpRequest, competition: Competition) -> HttpResponse:
    pause_tables(competition, paused=request.POST.get("paused") == "yes", by=actor(request))
    return back_to_desk(competition)


@organiser_page
def arrangements(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = knockout_or_404(competition)
    next_up = stage.matches.exclude(status=Match.Status.FINISHED).first()
    tonight = Tonight(stage, next_up.night.date if next_up else tonights_date(competition.club))
    return render(request, "leagues/nights/bracket_arrangements.html", arrangements_of(tonight))


def _live(stage: Stage) -> tuple[str, object, Callable[[], str]]:
    version = stage.competition.live_version, tonights_date(stage.competition.club)
    return f"director {stage.pk}", version, lambda: _render_live(stage)


def _render_live(stage: Stage) -> str:
    bracket = knockouts.bracket_of(stage)
    ready = [box for box in bracket.boxes.values() if box.state is State.READY]
    seated = {box.play.table: box for box in ready if box.play.table}
    to_confirm = stage.matches.filter(number__in=[box.number for box in ready if box.play.pending])
    listed = {match.number: match for match in list_matches(to_confirm)}
    in_use = knockouts.table_numbers(stage, bracket.plan.shape.entrants)
    context = {
        "competition": stage.competition,
        "stage": stage,
        "bracket": bracket,
        "paused": stage.competition.tables_paused,
        "at_tables": [(box, listed.get(box.number or 0)) for _, box in sorted(seated.items())],
        "free_tables": [table for table in in_use if table not in seated],
        "queue": [(box, listed.get(box.number or 0)) for box in ready if not box.play.table],
        "results": [box for box in bracket.boxes.values() if box.state is State.DECIDED][::-1],
        "unseeded": stage.competition.entries.filter(
            places__stage=stage, places__seed=None, places__withdrawn_from=None
        ),
        "held": held_games(stage.competition),
        "left_open": left_unfinished(stage.competition),
        "picture": bracket_html(stage, bracket),
    }
    return render_to_string("leagues/nights/_bracket_desk.html", context)
