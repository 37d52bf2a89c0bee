"""The standings as a table to read: its rows, the notes under each name, and its champion."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypedDict

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.dateformat import format as format_date
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from leagues.models import Stage
from leagues.ranking.credits import Tally
from leagues.ranking.settings import Measure, RankingSettings
from leagues.ranking.standings import StandingsRow
from leagues.ranking.wording import MEASURES, TIE_BREAKS, figure, points_in_parts
from leagues.standings.columns import AVERAGE, NOTHING, Column, columns_for
from leagues.standings.queries import Standings
from scoring.engine.wording import counted, listed

_RESULTS = {"W": "won", "D": "drew", "L": "lost"}
# The characters of figures, with one for each gap, that fit beside a name on the smallest phone.
_PHONE_WIDTH = 16


class TableRow(TypedDict):
    """Formatted text in a dictionary, which is what a template reads fastest."""

    id: str
    url: str
    name: str
    rank: str
    up: str
    down: str
    note: str
    tie: str
    record: str
    form: SafeString
    # The text of each leading column, and every column as HTML.
    lead: list[tuple[Column, str]]
    cells: SafeString
    # As in "36 + 12", if the table is of total points and they hold some for not playing.
    parts: str


@dataclass(frozen=True)
class StandingsTable:
    ranked_by: str
    columns: list[Column]
    divisions: list[tuple[str, list[TableRow]]]
    begun: bool

    @cached_property
    def rows(self) -> list[TableRow]:
        return [row for _, rows in self.divisions for row in rows]

    @cached_property
    def lead(self) -> list[tuple[Column, int]]:
        """The columns that every screen begins with, and each one's width in digits."""
        down = zip(*(row["lead"] for row in self.rows), strict=True)
        return [
            (column, max(len(column.heading) * 3 // 4, *(len(text) for _, text in cells)))
            for column, cells in zip(self.columns, down, strict=False)
        ]

    @property
    def is_crowded(self) -> bool:
        return sum(width + 1 for _, width in self.lead) > _PHONE_WIDTH

    @property
    def has_ties(self) -> bool:
        return any(row["tie"] for row in self.rows)

    @property
    def has_form(self) -> bool:
        return any(row["form"] for row in self.rows)


def table_of(
    stage: Stage,
    standings: Standings,
    settings: RankingSettings | None = None,
    *,
    only: int | None = None,
) -> StandingsTable:
    """Pass `settings` if the rows were not ranked by the stage's own, and `only` for one entry."""
    settings = settings or stage.ranking_settings
    given_for = "sitting out" if stage.handler.draws_partners else "matches not played"
    # Reversing the address for each row would take a third of this function's time.
    pages = stage.competition.url("entry", 0).removesuffix("0/")
    columns, begun = columns_for(standings.measure, standings.rows), has_begun(standings)
    leaders = {row.division: row for row in reversed(standings.rows)}

    def shown(row: StandingsRow) -> TableRow:
        ranked = begun and row.qualified
        in_parts = row.tally.points_awarded and standings.measure is Measure.TOTAL_POINTS
        parts = points_in_parts(row.tally) if in_parts else ""
        notes = [f"{parts} for {given_for}"] if parts else []
        texts = [(column, column.text(row, leaders[row.division])) for column in columns]
        return {
            "id": str(row.entry),
            "url": f"{pages}{standings.numbers[row.entry]}/",
            "name": standings.names[row.entry],
            "rank": f"{'=' * row.shares_place}{row.rank}" if ranked else NOTHING,
            "up": str(row.movement) if row.movement > 0 else "",
            "down": str(-row.movement) if row.movement < 0 else "",
            "note": " · ".join(notes + _notes(row, standings, settings)),
            "tie": standings.explain(row) if ranked else "",
            "record": f"{_record(row.tally)} {_dropped(row)}".strip(),
            "form": form_letters(row.form),
            "lead": [(column, text) for column, text in texts if column.role != "wide"],
            "cells": SafeString("".join([_cell(column.role, text) for column, text in texts])),
            "parts": parts,
        }

    divisions = [
        (name, [shown(row) for row in own if only in (None, row.entry)])
        for name, own in standings.divisions()
    ]
    ranked_by = _ranked_by(settings, has_draws=any(row.tally.drawn for row in standings.rows))
    if any(row.tally.games_without_score for row in standings.rows):
        ranked_by += (
            " A result with no score counts as a win or a loss and gives no points,"
            " so ties of those who have one are not broken on points."
        )
    return StandingsTable(ranked_by, columns, divisions, begun)


@lru_cache(maxsize=4096)
def _cell(role: str, text: str) -> SafeString:
    """The same few figures fill most cells, and a template's loop over them slows a large table."""
    return format_html('<td class="{}">{}</td>', role, text)


@lru_cache(maxsize=512)
def form_letters(form: str) -> SafeString:
    """A run of results such as "WWLDW", oldest first, for the eye and for a screen reader."""
    if not form:
        return SafeString("")
    return format_html(
        '<span class="form" role="img" aria-label="Lately: {}">{}</span>',
        ", ".join(_RESULTS[letter] for letter in form),
        format_html_join("", '<i class="{}">{}</i>', ((each.lower(), each) for each in form)),
    )


def champions(stage: Stage, standings: Standings) -> list[tuple[str, str]]:
    """A title and the names for each division, once the whole season's table is final."""
    is_over = stage.status == Stage.Status.FINISHED or stage.competition.archived
    if not ((is_over or standings.played_out) and has_begun(standings)):
        return []
    later = (other for other in stage.competition.stages.all() if other.number > stage.number)
    # Playoffs make their own champion, unless the competition ended without them.
    goes_on = any(s.status != Stage.Status.PLANNED or not stage.competition.archived for s in later)
    found = []
    for division, rows in standings.divisions():
        first = (row for row in rows if row.qualified and row.rank == 1)
        if names := [standings.names[row.entry] + " (withdrew)" * row.withdrawn for row in first]:
            title = "first place" if goes_on else "champions" if names[1:] else "champion"
            title = f"Joint {title}" if names[1:] else title.capitalize()
            found.append((f"{title} in {division}" if division else title, listed(names)))
    return found


def has_begun(standings: Standings) -> bool:
    return any(row.score or row.tally.played or row.tally.games for row in standings.rows)


def places(standings: Standings) -> dict[int, str]:
    """Where each entry that has a place stands, as in "Joint 2nd of 12"."""
    found: dict[int, str] = {}
    for division, own in standings.divisions() if has_begun(standings) else ():
        rows = [row for row in own if row.qualified]
        among = f" of {len(rows)}" + (f" in {division}" if division else "")
        found |= {r.entry: f"{'Joint ' * r.shares_place}{ordinal(r.rank)}{among}" for r in rows}
    return found


def _record(tally: Tally) -> str:
    """The columns that a phone has no room for, as a few short sentences."""
    drawn = f", drew {tally.drawn}" * bool(tally.drawn)
    text = f"Won {tally.won}, lost {tally.lost}{drawn}."
    if tally.has_points:
        text += (
            f" Points for {points_in_parts(tally)}, against {figure(tally.points_against)}, "
            f"difference {figure(tally.difference, signed=True)}."
        )
    if tally.games_without_score:
        text += f" No score for {counted(tally.games_without_score, 'game')}."
    if tally.games:
        games = counted(tally.games, "game")
        average, best = AVERAGE.show(tally.average or 0), figure(tally.best_game or 0)
        text += f" Average {average} over {games}, best {best}."
    return f"{text} Set {counted(tally.sets, 'time')}." if tally.sets else text


def _notes(row: StandingsRow, standings: Standings, settings: RankingSettings) -> list[str]:
    notes = [f"{figure(change.points, signed=True)}: {change.reason}" for change in row.adjustments]
    if row.withdrawn:
        notes.append("Withdrew; results void" if row.voided else "Withdrew")
    if row.entry in standings.replacements:
        notes.append(f"Place taken by {standings.replacements[row.entry]}")
    if not row.qualified and not row.voided and settings.minimum_games:
        notes.append(f"Needs {counted(settings.minimum_games, 'game')}")
    return notes


def _dropped(row: StandingsRow) -> str:
    nights = [format_date(night, "M j") for night in row.dropped_nights]
    return f"Dropped: {listed(nights)}." if nights else ""


def _ranked_by(settings: RankingSettings, *, has_draws: bool) -> str:
    rules = [MEASURES[settings.measure], *(TIE_BREAKS[rule] for rule in settings.tie_breaks)]
    sentences = [f"Ranked by {', then '.join(rules)}."]
    if settings.measure is Measure.LEAGUE_POINTS:
        win, draw, loss = map(figure, (settings.win, settings.draw, settings.loss))
        sentences.append(f"A win is worth {win}, a draw {draw} and a loss {loss}.")
    elif has_draws and not settings.measure.needs_scores:
        sentences.append("A draw is half a win.")
    if settings.wins_count == "games":
        sentences.append("Each game counts as a win or a loss.")
    if settings.drop_worst:
        sentences.append(f"Everyone drops their {counted(settings.drop_worst, 'worst night')}.")
    return " ".join(sentences)
