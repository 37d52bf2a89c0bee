"""A competition's front page, its other tables, and the page for deciding ties."""

from datetime import date
from functools import cache, partial

from django.core.cache import cache as memory
from django.core.paginator import Paginator
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leagues.competitions.services.stages import current_stage
from leagues.core.access import club_page, organiser_page
from leagues.core.live import Context, live_page, number_in
from leagues.core.tonight import day_name
from leagues.core.views import actor, done
from leagues.matches.queries import list_matches
from leagues.models import Competition, MatchSide, Stage
from leagues.ranking import results
from leagues.ranking.nights import by_night as night_tables
from leagues.ranking.nights import night_settings
from leagues.ranking.settings import Measure
from leagues.ranking.wording import MEASURES
from leagues.standings import grids, queries
from leagues.standings.columns import MEASURED
from leagues.standings.forms import TieForm, tie_name
from leagues.standings.services import NO_LONGER_LEVEL, decide_tie, shared_places, undo_decision
from leagues.standings.table import champions, has_begun, places, table_of
from scoring.engine import Refusal

NIGHTS_A_PAGE = 30
TITLES = {None: "Standings", 1: "First half", 2: "Second half"}


@club_page
def standings(request: HttpRequest, competition: Competition) -> HttpResponse:
    number, after_round, half = (number_in(request, name) for name in ("stage", "round", "half"))
    if half not in TITLES:
        raise Http404
    try:
        night = date.fromisoformat(request.GET["night"]) if "night" in request.GET else None
    except ValueError:
        raise Http404 from None

    stage = cache(partial(queries.stage_with_table if night else _stage, competition, number))
    # A bracket shows running scores. The answer is kept, so that a poll makes no query for it.
    key = f"bracket:{competition.pk}:{competition.version}:{number}:{bool(night)}"
    bracket = bool(memory.get_or_set(key, lambda: not stage().handler.has_table))
    return live_page(
        request,
        competition,
        "standings/standings",
        lambda: _contents(stage(), after_round, half, night),
        variant=(number, after_round, half, night),
        every_hand=bracket,
        also_follows=competition.outlook_version,
        for_players=_with_my_nights if after_round is None and not (half or night) else None,
        around={"bracket": bracket, "is_invitation": lambda: _is_invitation(stage())},
        shared=True,
    )


@club_page
def cross_table(request: HttpRequest, competition: Competition) -> HttpResponse:
    number, page_number = number_in(request, "stage"), number_in(request, "page")

    def contents() -> Context:
        stage = queries.stage_with_table(competition, number)
        table = queries.standings_for(stage)
        pages = grids.cross_table_pages(table)
        here = min(page_number or 1, len(pages))
        entries = [entry for division in pages[here - 1].values() for entry in division]
        sides = MatchSide.objects.filter(entries__in=entries)
        matches = list_matches(stage.matches.filter(pk__in=sides.values("match")))
        return {
            "stage": stage,
            "divisions": grids.cross_table(competition, table, pages[here - 1], matches),
            "most": grids.CROSS_TABLE_ROWS,
            "pages": [list(page) for page in pages],
            "here": here,
        }

    return live_page(
        request, competition, "standings/cross_table", contents, variant=(number, page_number)
    )


@club_page
def by_night(request: HttpRequest, competition: Competition) -> HttpResponse:
    number, page_number = number_in(request, "stage"), number_in(request, "page")

    def contents() -> Context:
        stage = queries.stage_with_table(competition, number)
        record = queries.load_record(stage)
        table = queries.compute_standings(stage, record)
        page = Paginator(record.results.begun_nights()[::-1], NIGHTS_A_PAGE).get_page(page_number)
        first, last = min(page, default=date.max), max(page, default=date.max)
        shown = night_tables(results.between(record.results, first, last), stage.ranking_settings)
        return {
            "stage": stage,
            "page": page,
            "nights": shown,
            "measure": MEASURES[table.measure],
            "in_points": table.measure is Measure.TOTAL_POINTS,
            "heading": "Wins" if table.measure is Measure.WINS else MEASURED[table.measure].heading,
            "divisions": grids.night_rows(table, shown),
            "honours": list(grids.night_honours(table, shown, queries.former_names(stage))),
        }

    return live_page(
        request, competition, "standings/by_night", contents, variant=(number, page_number)
    )


@organiser_page
def ties(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = queries.stage_with_table(competition, number_in(request, "stage"))
    by, here = actor(request), request.get_full_path()
    decisions = {" ".join(map(str, numbers)): numbers for numbers in stage.tie_decisions}
    if "undo" in request.POST:
        undo_decision(stage, decisions.get(request.POST["undo"], []), by=by)
        return redirect(here)

    table, entries = queries.standings_for(stage), competition.entries.in_bulk()
    forms = []
    for rows in shared_places(table) if has_begun(table) else ():
        level = [entries[row.entry] for row in rows]
        data = request.POST if request.POST.get("tie") == tie_name(level) else None
        form = TieForm(data, level, rows[0].rank)
        forms.append((rows[0].division, form))
        if form.is_valid():
            decide_tie(stage, form.order, by=by)
            return done(request, here, "The tie is decided, and the standings say so.")
    if request.method == "POST" and not any(form.is_bound for _, form in forms):
        raise Refusal(NO_LONGER_LEVEL)

    names = {entry.number: entry.name for entry in entries.values()}
    decided = [(key, [names[n] for n in order if n in names]) for key, order in decisions.items()]
    context = {"competition": competition, "stage": stage, "forms": forms, "decided": decided}
    return render(request, "leagues/standings/ties.html", context)


def _stage(competition: Competition, number: int | None) -> Stage:
    prefetch_related_objects([competition], "stages")
    if number is None:
        return current_stage(competition)
    return get_object_or_404(competition.stages, number=number)


def _contents(
    stage: Stage, after_round: int | None, half: int | None, night: date | None
) -> Context:
    context: Context = {"stage": stage, "round": after_round, "half": half, "night": night}
    if not (after_round or half or night) and _is_invitation(stage):
        return context | {"is_invitation": True}
    if not stage.handler.has_table:
        return context | {"title": stage.name, "bracket": stage.handler.picture()}
    if night:
        alone = queries.night_standings(stage, night)
        if not alone.rows:
            raise Http404
        table = table_of(stage, alone, night_settings(stage.ranking_settings))
        return context | {"title": f"The night of {day_name(night)}", "table": table}
    ranked = _part(stage, after_round, half)
    title = TITLES[half] + (f" after round {after_round}" if after_round else "")
    if not (half or after_round):
        context |= {"champions": champions(stage, ranked), "whole_season": ranked}
    return context | {"title": title, "standings": ranked, "table": table_of(stage, ranked)}


def _is_invitation(stage: Stage) -> bool:
    """Before the first draw, unless points have been given by hand."""
    if stage.number > 1 or stage.status != Stage.Status.PLANNED or stage.competition.archived:
        return False
    return not (stage.night_totals.exists() or stage.adjustments.exists())


def _with_my_nights(contents: Context) -> Context:
    standing = places(contents["standings"]) if "standings" in contents else {}
    return {"with_my_nights": True, "places": standing}


def _part(stage: Stage, after_round: int | None, half: int | None) -> queries.Standings:
    if after_round is None and half is None:
        return queries.standings_for(stage)
    record = queries.load_record(stage)
    part = record.results
    if half is not None:
        part = results.half(part, stage.ranking_settings, half)
    if after_round is not None:
        if after_round not in {turn.number for turn in record.results.rounds}:
            raise Http404
        part = results.as_of_round(part, after_round)
    return queries.compute_standings(stage, record, part)
