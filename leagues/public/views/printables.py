"""Pages made for paper. They hold nothing that the public pages do not."""

from itertools import groupby

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.competitions.services.stages import current_stage
from leagues.core.access import club_page, role_in
from leagues.core.live import Context, number_in
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import on_now, substitutes
from leagues.matches.cards import round_cards
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Competition, Match, Round
from leagues.public import paper
from leagues.public.paper import sitters
from leagues.standings.queries import stage_with_table, standings_for
from leagues.standings.table import table_of

SIDES = range(2, 7)
# Enough for most games to a target, and few enough for two sheets to a page.
LINES_A_SHEET = 12
LINES_A_PAGE = 28


@club_page
def index(request: HttpRequest, competition: Competition) -> HttpResponse:
    rounds = Round.objects.filter(stage__competition=competition).select_related("night", "stage")
    in_order = rounds.order_by("night__date", "stage__number", "number")
    base = "desk" if role_in(competition.club, request) else "base"
    context = {
        "layout": f"leagues/competition_{base}.html",
        "nights": [(night, list(own)) for night, own in groupby(in_order, lambda r: r.night.date)],
        "stages": [stage for stage in competition.stages.all() if stage.handler.has_table],
        "sides": SIDES,
    }
    return _page(request, competition, "index", context)


@club_page
def seating(request: HttpRequest, competition: Competition) -> HttpResponse:
    stand_ins = substitutes(competition)
    by_round = groupby(_chosen(request, competition), lambda m: (m.night, m.stage, m.round))
    charts = [
        (round_cards(competition, matches)[0], sitters(matches, stand_ins))
        for matches in (list(own) for _, own in by_round)
    ]
    return _page(request, competition, "seating", {"charts": charts})


@club_page
def slips(request: HttpRequest, competition: Competition) -> HttpResponse:
    context = {"slips": paper.slips(competition, _chosen(request, competition))}
    return _page(request, competition, "slips", context)


@club_page
def schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    matches = list_matches(Match.objects.filter(stage__competition=competition).exclude(round=None))
    return _page(request, competition, "schedule", {"rounds": round_cards(competition, matches)})


@club_page
def standings(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = stage_with_table(competition, number_in(request, "stage"))
    current = standings_for(stage)
    context = {
        "stage": stage,
        "table": table_of(stage, current),
        "round": max(current.rounds, default=None),
        "today": tonights_date(competition.club),
    }
    return _page(request, competition, "standings", context)


@club_page
def sheets(request: HttpRequest, competition: Competition) -> HttpResponse:
    sides = number_in(request, "sides") or SIDES[0]
    if sides not in SIDES:
        raise Http404
    stage = current_stage(competition)
    rules = stage.rule_set
    # One spare line, for a hand that is passed or a tie that is played off.
    lines = rules.hands + 1 if rules.hands else LINES_A_PAGE
    context = {
        "stage": stage,
        "rules": rules,
        "sides": range(sides),
        "lines": range(1, lines + 1),
        "copies": range(2 if lines <= LINES_A_SHEET else 1),
    }
    return _page(request, competition, "sheets", context)


def _chosen(request: HttpRequest, competition: Competition) -> list[ListedMatch]:
    """The matches of `?rounds=1.4,1.5` (stage 1, rounds 4 and 5), or else those on now."""
    wanted = request.GET.get("rounds")
    if not wanted:
        return on_now(competition)
    rounds = Round.objects.filter(stage__competition=competition)
    known = {f"{s}.{n}": pk for pk, s, n in rounds.values_list("pk", "stage__number", "number")}
    if not known.keys() >= set(wanted.split(",")):
        raise Http404
    return list_matches(Match.objects.filter(round__in={known[key] for key in wanted.split(",")}))


def _page(
    request: HttpRequest, competition: Competition, name: str, context: Context
) -> HttpResponse:
    return render(
        request, f"leagues/public/paper/{name}.html", {"competition": competition, **context}
    )
