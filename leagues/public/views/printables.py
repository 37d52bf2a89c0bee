"""Pages made for paper. They hold nothing that the public pages do not."""

from functools import partial
from html import escape
from itertools import groupby
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leagues.competitions.services.stages import current_stage
from leagues.core.access import club_page, role_in
from leagues.core.documents import document
from leagues.core.live import Context, number_in
from leagues.core.names import in_name_order
from leagues.core.night_details import Timetable
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import StandIns, on_now, substitutes, substitutes_in
from leagues.matches.cards import MatchCard, round_cards
from leagues.matches.queries import ListedMatch, ListedSide, list_matches
from leagues.matches.slips import SlipNames, own_rules, slip_columns
from leagues.models import Competition, Match, Round
from leagues.standings.queries import stage_with_table, standings_for
from leagues.standings.table import champions, table_of
from scoring.engine import Rules
from scoring.engine.wording import listed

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
        "nights": [
            (night, {f"{each.stage.number}.{each.number}": each for each in own})
            for night, own in groupby(in_order, lambda each: each.night.date)
        ],
        "stages": [stage for stage in competition.stages.all() if stage.handler.has_table],
        "sides": SIDES,
    }
    return _page(request, competition, "index", context)


@club_page
def seating(request: HttpRequest, competition: Competition) -> HttpResponse:
    stand_ins = _substitutes(request, competition)
    by_round = groupby(_chosen_matches(request, competition), lambda m: (m.night, m.stage, m.round))
    on = Timetable(competition).on
    charts = [
        (
            round_cards(competition, matches)[0],
            on(matches[0].night),
            seating_list(matches, stand_ins),
        )
        for matches in (list(own) for _, own in by_round)
    ]
    return _page(request, competition, "seating", {"charts": charts})


@club_page
def slips(request: HttpRequest, competition: Competition) -> HttpResponse:
    """One for each table, with a box for each side in each game."""
    stages = {stage.number: stage for stage in competition.stages.all()}
    rules = {number: stage.rule_set for number, stage in stages.items()}
    names, stand_ins = SlipNames(competition), _substitutes(request, competition)
    blanks = [
        {
            "match": match,
            "table": table,
            "games": range(1, (match.own_games or stages[match.stage].games) + 1),
            "lines": slip_columns(match, names.of(match, board, match_rules)),
            "substitutes": substitutes_in(match, stand_ins),
        }
        for match in _chosen_matches(request, competition)
        if match.is_contested
        for match_rules in [own_rules(match) or rules[match.stage]]
        for board, table in enumerate(match.tables or [None])
    ]
    return _page(request, competition, "slips", {"slips": blanks})


@club_page
def schedule(request: HttpRequest, competition: Competition) -> HttpResponse:
    make = partial(_printed_rounds, competition)
    rounds = document(competition, "printed schedule", make, every_hand=False)
    return _page(request, competition, "schedule", {"rounds": rounds})


def _printed_rounds(competition: Competition) -> SafeString:
    matches = list_matches(Match.objects.filter(stage__competition=competition).exclude(round=None))
    timetable = Timetable(competition)
    rounds = [
        (timetable.on(each.night), each, SafeString("\n".join(map(_printed_row, each.cards))))
        for each in round_cards(competition, matches)
    ]
    off = [(night, None, "") for night in timetable.nights.values() if night.called_off]
    in_order = sorted([*off, *rounds], key=lambda each: each[0].date)
    context = {"competition": competition, "rounds": in_order, "usual": timetable.usual}
    return render_to_string("leagues/public/paper/_schedule.html", context)


def _printed_row(card: MatchCard) -> str:
    """A season can have 20,000 of these, which is too many for a template."""
    cell = ""
    for side in card.sides:
        name = f"{side.name} ({side.absence})" if side.absence else side.name
        cell += f"<div>{escape(name)} <b>{escape(', '.join(side.scores))}</b></div> "
    if own := card.match.own_time_and_place:
        cell += f'<small class="fluid">{escape(own)}</small>'
    tables = " &amp; ".join(map(str, card.match.tables)) or "–"
    return f'<tr><th scope="row">{tables}</th> <td>{cell}</td></tr>'


@club_page
def standings(request: HttpRequest, competition: Competition) -> HttpResponse:
    stage = stage_with_table(competition, number_in(request, "stage"))
    current = standings_for(stage)
    context = {
        "stage": stage,
        "table": table_of(stage, current),
        "champions": champions(stage, current),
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
        "rules": rules,
        "rules_in_brief": _rules_in_brief(stage.rules_name, rules),
        "sides": range(sides),
        "lines": range(1, lines + 1),
        "copies": range(2 if lines <= LINES_A_SHEET else 1),
    }
    return _page(request, competition, "sheets", context)


class SeatingLine(NamedTuple):
    entry: int
    name: str
    # One of these two is empty.
    table: str
    no_table: str
    note: str


def seating_list(matches: list[ListedMatch], stand_ins: StandIns) -> list[SeatingLine]:
    found = []
    for match in matches:
        plays = match.is_contested
        for side in (side for side in match.sides if not side.absent):
            for entry in side.entries:
                partners = match.partners_of(entry.id)
                notes = [f"with {partners}"] if partners and plays else []
                notes += stand_ins.get((match.night, entry.id), [])
                table = listed(match.tables, "&") if plays else ""
                no_table = "" if table else _why_no_table(match, side)
                found.append(SeatingLine(entry.id, entry.name, table, no_table, " · ".join(notes)))
    return in_name_order(found, lambda line: line.name)


def _why_no_table(match: ListedMatch, side: ListedSide) -> str:
    if match.is_bye:
        return "no game"
    if not match.is_contested:
        return "walkover"
    if not match.finished:
        return "wait"
    if not side.won:
        return "lost"
    return "won" if sum(each.won for each in match.sides) == 1 else "drew"


def _substitutes(request: HttpRequest, competition: Competition) -> StandIns:
    return substitutes(competition, for_organiser=bool(role_in(competition.club, request)))


def _chosen_matches(request: HttpRequest, competition: Competition) -> list[ListedMatch]:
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
    context = {"competition": competition, **context}
    return render(request, f"leagues/public/paper/{name}.html", context)


def _rules_in_brief(name: str, rules: Rules) -> str:
    name += f", to {rules.target}" if rules.target else ""
    name += f", {rules.hands} hands" if rules.hands else ""
    points = (f"{p.label} ({p.value})" if p.value > 1 else p.label for p in rules.points)
    bids = f" The lowest bid is {rules.min_bid}. Circle a set." if rules.min_bid else ""
    return f"{name}: {', '.join(points)}.{bids}"
