"""The race as the standings and My night show it. They only read what a task has stored."""

from typing import NamedTuple

from django import template
from django.utils.safestring import SafeString

from leagues.models import Stage
from leagues.race.goal import Goal, goal_of, has_race, is_under_way
from leagues.race.needs import what_we_need
from leagues.ranking.race.outlook import Prospect, Status
from leagues.ranking.race.season import shares_of
from leagues.standings.queries import Standings
from leagues.standings.row_html import row_html
from leagues.standings.table import StandingsTable

register = template.Library()

WAITING = "…"


class ShownRace(NamedTuple):
    # The table's own, with each row as HTML.
    divisions: list[tuple[str, list[SafeString]]]
    has_odds: bool = False
    # Both are set where there is a line.
    line: str = ""
    playoffs: Stage | None = None


@register.simple_tag
def race_in(table: StandingsTable, stage: Stage, season: Standings | None) -> ShownRace:
    """`season` is None for a table of only a part of it."""
    if not (season and table.begun and is_under_way(stage)):
        return ShownRace([(name, [*map(row_html, rows)]) for name, rows in table.divisions])
    goal = goal_of(stage, season)
    odds = _odds(season, goal) if has_race(stage, season, goal) else {}
    line, last_in = _line(stage, season, goal) if goal.playoffs and goal.by_table else ("", set())
    odds = odds if any(odds.values()) else {}
    divisions = [
        (name, [row_html(r, odds=odds.get(r["id"]), cut=r["id"] in last_in) for r in rows])
        for name, rows in table.divisions
    ]
    return ShownRace(divisions, bool(odds), line, goal.playoffs if line else None)


@register.filter
def sentence_for(season: Standings | None, entry: int | str) -> str:
    """The card over the table has room for one."""
    return next(iter(what_we_need(season, int(entry))), "") if season else ""


def _odds(season: Standings, goal: Goal) -> dict[str, str]:
    """The column keeps its place while the outlook is being worked out."""

    def mark(entry: int) -> str:
        if season.outlook is None:
            return WAITING
        prospect = season.outlook.prospects.get(entry, Prospect())
        return "1st" if prospect.status is Status.IN and not goal.playoffs else prospect.mark

    return {str(row.entry): mark(row.entry) for row in season.rows}


def _line(stage: Stage, season: Standings, goal: Goal) -> tuple[str, set[str]]:
    """Who makes the playoffs in words, and the last in each division who is sure of a place."""
    playing = ([str(r.entry) for r in rows if not r.withdrawn] for _, rows in season.divisions())
    divisions = list(filter(None, playing))
    each, extra = shares_of([len(own) for own in divisions], goal.places)
    group = "pool" if stage.handler.deals_pools() else "division"
    if not each:
        return f"The best {extra} of the {group}s' winners go through.", set()
    top = f"The top {each}" if each > 1 else "The first"
    where, verb = f" in each {group}" * (len(divisions) > 1), "go" if each > 1 else "goes"
    more = f", and {extra} more of those who come next" * bool(extra)
    said = f"{top}{where} {verb} through{more}."
    return said, {own[each - 1] for own in divisions if len(own) > each}
