"""The standings as a table to read: its columns, and the notes under each name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.dateformat import format as format_date
from django.utils.html import escape

from leagues.models import Stage
from leagues.ranking.credits import Tally
from leagues.ranking.settings import Measure, RankingSettings
from leagues.ranking.standings import StandingsRow
from leagues.ranking.wording import MEASURES, TIE_BREAKS, figure, points_in_parts
from leagues.standings.queries import Standings
from scoring.engine.wording import counted, listed


@dataclass(frozen=True)
class Column:
    heading: str
    meaning: str
    value: Callable[[Tally], float | None]
    signed: bool = False
    # Always two decimals, so that the points line up down the column.
    fractional: bool = False

    @property
    def is_points(self) -> bool:
        """Points run to more digits than a count of games does, and may have decimals."""
        return self in (FOR, AGAINST, AVERAGE, DIFFERENCE)

    def text(self, tally: Tally) -> str:
        value = self.value(tally)
        unknown = value is None or (self.is_points and not tally.has_points)
        return "–" if unknown else self.show(value or 0)

    def show(self, value: float) -> str:
        text = figure(value, signed=self.signed)
        whole, _, decimals = text.partition(".")
        return f"{whole}.{decimals:0<2}" if self.fractional else text


PLAYED = Column("P", "played", lambda tally: tally.played)
WON = Column("W", "won", lambda tally: tally.won)
DRAWN = Column("D", "drawn", lambda tally: tally.drawn)
LOST = Column("L", "lost", lambda tally: tally.lost)
LEAGUE_POINTS = Column("Lg", "league points", lambda tally: tally.league_points)
FOR = Column("For", "points for", lambda tally: tally.points_for)
AGAINST = Column("Agst", "points against", lambda tally: tally.points_against)
AVERAGE = Column("Avg", "average a game", lambda tally: tally.average, fractional=True)
BEST = Column("Best", "best game", lambda tally: tally.best_game)
SETS = Column("Set", "times set", lambda tally: tally.sets)
DIFFERENCE = Column("Diff", "points difference", lambda tally: tally.difference, signed=True)
COLUMNS = (WON, DRAWN, LOST, LEAGUE_POINTS, FOR, AGAINST, AVERAGE, BEST, SETS, DIFFERENCE)

# The heading of the score, the column that it repeats, and the one beside it on a phone.
LAYOUTS = {
    Measure.WINS: ("Wins", WON, DIFFERENCE),
    Measure.LEAGUE_POINTS: ("Pts", LEAGUE_POINTS, DIFFERENCE),
    Measure.TOTAL_POINTS: ("Pts", FOR, AVERAGE),
    Measure.AVERAGE: ("Avg", AVERAGE, FOR),
    Measure.DIFFERENCE: ("Diff", DIFFERENCE, WON),
}

# The same few figures fill most cells, and escaping each anew slows a large table.
_escape = lru_cache(maxsize=4096)(escape)


class TableRow(TypedDict):
    """Formatted text in a dictionary, which is what a template reads fastest."""

    id: str
    url: str
    name: str
    rank: str
    up: str
    down: str
    note: str
    detail: str
    record: str
    played: str
    wide: list[str]
    beside: str
    score: str
    # As in "36 + 12", if the total points are on show and hold some for not playing.
    parts: str


@dataclass(frozen=True)
class StandingsTable:
    heading: str
    ranked_by: str
    # Shown only where there is room. On a phone each row opens to give the same figures.
    wide: list[Column]
    beside: Column
    divisions: list[tuple[str, list[TableRow]]]
    begun: bool

    @property
    def has_long_scores(self) -> bool:
        return any(len(row["score"]) > len("100") for _, rows in self.divisions for row in rows)


def table_of(
    stage: Stage, standings: Standings, settings: RankingSettings | None = None
) -> StandingsTable:
    """Pass `settings` if the rows were not ranked by the stage's own."""
    settings = settings or stage.ranking_settings
    given_for = "sitting out" if stage.handler.draws_partners else "matches not played"
    # Reversing the address for each row would take a third of this function's time.
    pages = stage.competition.url("entry", 0).removesuffix("0/")
    heading, repeated, beside = LAYOUTS[standings.measure]
    rows = standings.rows
    differs = any(row.score != (repeated.value(row.tally) or 0) for row in rows)
    wide = [c for c in COLUMNS if c is not beside and (differs or c is not repeated)]
    begun = has_begun(standings)

    def shown(row: StandingsRow) -> TableRow:
        ranked = begun and row.qualified
        in_parts = row.tally.points_awarded and FOR in (repeated, beside)
        parts = points_in_parts(row.tally) if in_parts else ""
        notes = [f"{parts} for {given_for}"] if parts else []
        return {
            "id": str(row.entry),
            "url": f"{pages}{standings.numbers[row.entry]}/",
            "name": standings.names[row.entry],
            "rank": f"{'=' * row.shares_place}{row.rank}" if ranked else "–",
            "up": str(row.movement) if row.movement > 0 else "",
            "down": str(-row.movement) if row.movement < 0 else "",
            "note": " · ".join(notes + _notes(row, standings, settings, ranked=ranked)),
            "detail": f"{standings.explain(row) * ranked} {_dropped(row)}".strip(),
            "record": record(row.tally),
            "played": PLAYED.text(row.tally),
            "wide": [_escape(column.text(row.tally)) for column in wide],
            "beside": beside.text(row.tally),
            "score": repeated.show(row.score),
            "parts": parts,
        }

    divisions = [(name, list(map(shown, own))) for name, own in standings.divisions()]
    ranked_by = _ranked_by(settings)
    if any(row.tally.games_without_score for row in rows):
        ranked_by += (
            " A result with no score counts as a win or a loss and gives no points,"
            " so ties of those who have one are not broken on points."
        )
    return StandingsTable(heading, ranked_by, wide, beside, divisions, begun)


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


def record(tally: Tally) -> str:
    """Every column, as a few short sentences."""
    text = (
        f"Won {tally.won}, drawn {tally.drawn}, lost {tally.lost}. "
        f"League points {figure(tally.league_points)}."
    )
    if tally.has_points:
        text += (
            f" Points for {points_in_parts(tally)}, against {figure(tally.points_against)}, "
            f"difference {figure(tally.difference, signed=True)}."
        )
    if tally.games_without_score:
        text += f" No score for {counted(tally.games_without_score, 'game')}."
    if tally.games:
        games = counted(tally.games, "game")
        text += f" Average {AVERAGE.text(tally)} over {games}, best {BEST.text(tally)}."
    return f"{text} Set {counted(tally.sets, 'time')}." if tally.sets else text


def _notes(
    row: StandingsRow, standings: Standings, settings: RankingSettings, *, ranked: bool
) -> list[str]:
    notes = [f"{figure(change.points, signed=True)}: {change.reason}" for change in row.adjustments]
    if row.withdrawn:
        notes.append("Withdrew; results void" if row.voided else "Withdrew")
    if row.entry in standings.replacements:
        notes.append(f"Place taken by {standings.replacements[row.entry]}")
    if not row.qualified and not row.voided and settings.minimum_games:
        notes.append(f"Needs {counted(settings.minimum_games, 'game')}")
    if ranked and row.tie and (rule := row.tie[-1].rule):
        notes.append(f"Tie-break: {TIE_BREAKS[rule]}")
    return notes


def _dropped(row: StandingsRow) -> str:
    nights = [format_date(night, "M j") for night in row.dropped_nights]
    return f"Dropped: {listed(nights)}." if nights else ""


def _ranked_by(settings: RankingSettings) -> str:
    rules = [MEASURES[settings.measure], *(TIE_BREAKS[rule] for rule in settings.tie_breaks)]
    sentences = [f"Ranked by {', then '.join(rules)}."]
    if settings.measure is Measure.LEAGUE_POINTS:
        win, draw, loss = map(figure, (settings.win, settings.draw, settings.loss))
        sentences.append(f"A win is worth {win}, a draw {draw} and a loss {loss}.")
    if settings.wins_count == "games":
        sentences.append("Each game counts as a win or a loss.")
    if settings.drop_worst:
        sentences.append(f"Everyone drops their {counted(settings.drop_worst, 'worst night')}.")
    return " ".join(sentences)
