"""The hall's screen: seating, live tables and standings in turn, over the latest calls."""

import json
from functools import partial

import segno
from django.http import HttpRequest, HttpResponse

from leagues.competitions.services.stages import current_stage
from leagues.core.access import club_page, standings_link
from leagues.core.live import Context, live_page
from leagues.core.names import in_name_order
from leagues.core.night_details import when_and_where
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import on_now, substitutes
from leagues.matches.cards import card
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.table_queue import load_queue
from leagues.models import Competition, Match, Round, Stage
from leagues.nights.queries import usual_night
from leagues.public import slides
from leagues.public.views.printables import SeatingLine, seating_list
from leagues.standings.queries import standings_for
from leagues.standings.table import TableRow, champions, table_of

# How many of the queue's latest calls stay under every slide.
CALLS_SHOWN = 2


@club_page
def tv(request: HttpRequest, competition: Competition) -> HttpResponse:
    link = standings_link(request, competition)
    # Drawing the code takes longer than the rest of a poll, which does not show it.
    code = "" if "live" in request.GET else segno.make_qr(link).svg_data_uri(light="#fff")
    contents, around = partial(_contents, competition), {"code": code}
    return live_page(request, competition, "public/tv", contents, every_hand=True, around=around)


def _contents(competition: Competition) -> Context:
    stage, today = current_stage(competition), tonights_date(competition.club)
    queues = stage.handler.queues_for_tables
    matches = _called(competition) if queues else on_now(competition)
    at_tables = [match for match in matches if match.tables and match.is_contested]
    not_begun = [match for match in at_tables if match.status == Match.Status.READY]
    playing = sorted(at_tables, key=lambda m: m.tables) if len(not_begun) < len(at_tables) else []
    rounds = dict.fromkeys(match.round_name for match in matches if not match.postponed)
    seating = slides.seating_slides(_seating(competition, matches))
    tables = slides.table_slides([card(competition, match, live=True) for match in playing])
    context: Context = {
        "stage": stage,
        "title": stage.name if queues else " and ".join(rounds),
        "night": matches[0].night if matches and not queues else None,
        "today": today,
        "clock": _timed_round(stage, matches),
        "notice": _notice(stage),
        "queues": queues,
        "calls": not_begun[:CALLS_SHOWN] if queues else [],
        "seating": seating,
        "tables": tables,
        **_ranking(stage),
    }
    first = [slide.id for slide in seating]
    others = [slide.id for slide in (*tables, *context["standings"])] + list(context["bracket"])
    unannounced = not_begun[len(context["calls"]) :]
    plan = {
        "usual": slides.running_order(first, others if first or others else ["welcome"]),
        "moving": slides.running_order(first, []),
        "called": [_call(match) for match in not_begun if match.night <= today],
        "unannounced": [_call(match) for match in unannounced if match.night <= today],
    }
    return context | {"plan": json.dumps(plan)}


def _called(competition: Competition) -> list[ListedMatch]:
    """The unfinished matches that the queue has at tables, the latest call first."""
    called_at = load_queue(competition.pk).called_at
    matches = list_matches(Match.objects.filter(pk__in=called_at))
    when = {pk: moment.timestamp() if moment else 0 for pk, moment in called_at.items()}
    return sorted((m for m in matches if not m.finished), key=lambda match: -when[match.id])


def _call(match: ListedMatch) -> str:
    """It changes whenever someone has to go to another table."""
    return "-".join(map(str, [match.id, match.table, *match.entry_ids]))


def _seating(competition: Competition, matches: list[ListedMatch]) -> list[SeatingLine]:
    """Where two rounds overlap, someone who has a game to play is listed only for that."""
    stand_ins = substitutes(competition)
    to_play = seating_list([match for match in matches if not match.finished], stand_ins)
    over = seating_list([match for match in matches if match.finished], stand_ins)
    playing = {line.entry for line in to_play}
    resting = {line.entry: line for line in over if line.entry not in playing}
    return in_name_order([*to_play, *resting.values()], lambda line: line.name)


def _timed_round(stage: Stage, matches: list[ListedMatch]) -> Round | None:
    """A round's clock, and its call of time, show only while that round is being played."""
    in_play = {
        m.round for m in matches if m.stage == stage.number and not (m.finished or m.postponed)
    }
    return stage.rounds.filter(status=Round.Status.OPEN, number__in=in_play - {None}).last()


def _notice(stage: Stage) -> str:
    """That of the night which the desk has open."""
    night = when_and_where(stage.competition, usual_night(stage))
    return "" if night.called_off else night.notice


def _ranking(stage: Stage) -> Context:
    if not stage.handler.has_table:
        parts = enumerate(stage.handler.slides(), start=1)
        return {"standings": [], "bracket": {f"bracket-{number}": part for number, part in parts}}
    ranked = standings_for(stage)
    table = table_of(stage, ranked)
    lead = table.lead

    def line(row: TableRow) -> Context:
        figures = [(*column, text) for column, (_, text) in zip(lead, row["lead"], strict=True)]
        return {**row, "figures": figures}

    divisions: list[tuple[object, list[object]]] = [
        ({"is_heading": True, "name": division}, [*map(line, rows)])
        for division, rows in table.divisions
    ]
    standings = slides.standings_slides(divisions if table.begun else [])
    won = champions(stage, ranked)
    return {"lead": lead, "standings": standings, "champions": won, "bracket": {}}
