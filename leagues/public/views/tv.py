"""The hall's screen: seating, live tables and standings in turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from typing import TypeVar

import segno
from django.http import HttpRequest, HttpResponse

from leagues.competitions.services.stages import current_stage
from leagues.core.access import club_page, standings_link
from leagues.core.live import Context, live_page
from leagues.core.tonight import tonights_date
from leagues.matches.agenda import on_now, substitutes
from leagues.matches.cards import card
from leagues.models import Competition, Match, Round
from leagues.public.views.printables import seating_list
from leagues.standings.queries import standings_for
from leagues.standings.table import table_of

T = TypeVar("T")

# As much as fits on a screen in letters that can be read from across a hall.
NAMES_A_SLIDE = 16
TABLES_A_SLIDE = 6
ROWS_A_SLIDE = 10


@club_page
def tv(request: HttpRequest, competition: Competition) -> HttpResponse:
    link = standings_link(request, competition)
    # Drawing the code takes longer than the rest of a poll, which does not show it.
    code = "" if "live" in request.GET else segno.make_qr(link).svg_data_uri(light="#fff")
    slides, around = partial(_slides, competition), {"code": code}
    return live_page(request, competition, "public/tv", slides, every_hand=True, around=around)


def _slides(competition: Competition) -> Context:
    stage, matches = current_stage(competition), on_now(competition)
    at_tables = [match for match in matches if match.tables and match.is_contested]
    if stage.handler.queues_for_tables:
        matches = at_tables = [match for match in at_tables if not match.finished]
    begun = any(match.status != Match.Status.READY for match in at_tables)
    cards = [
        replace(card(competition, match, live=True), url="", sheets=[])
        for match in sorted(at_tables, key=lambda match: match.tables)
    ]
    rounds = dict.fromkeys(match.round_name for match in matches if not match.postponed)
    context: Context = {
        "stage": stage,
        "title": stage.name if stage.handler.queues_for_tables else " and ".join(rounds),
        "night": matches[0].night if matches else None,
        "today": tonights_date(competition.club),
        "clock": stage.rounds.filter(status=Round.Status.OPEN).last(),
        "seating": _split_evenly(seating_list(matches, substitutes(competition)), NAMES_A_SLIDE),
        "tables": _split_evenly(cards if begun else [], TABLES_A_SLIDE),
    }
    if not stage.handler.has_table:
        context["bracket"] = stage.handler.slides()
    else:
        table = table_of(stage, standings_for(stage))
        context["table"] = table
        context["standings"] = [
            (division, part)
            for division, rows in (table.divisions if table.begun else ())
            for part in _split_evenly(rows, ROWS_A_SLIDE)
        ]
    return context


def _split_evenly(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """The fewest slides that hold the items, with none left nearly empty."""
    size = ceil(len(items) / ceil(len(items) / most)) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]
