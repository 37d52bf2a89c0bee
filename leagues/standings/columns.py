"""The columns of the standings: which lead for each measure, and which have nothing to say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from leagues.ranking.settings import Measure
from leagues.ranking.standings import StandingsRow
from leagues.ranking.wording import MEASURES, figure, percentage

NOTHING = "–"


@dataclass(frozen=True)
class Column:
    heading: str
    meaning: str
    # Given a row, and the first row of its division.
    value: Callable[[StandingsRow, StandingsRow], float | None]
    show: Callable[[float], str] = figure
    # "ranked" is what the table goes by, "spare" gives way on a crowded phone, and "wide" needs a
    # large screen or paper. It is the cells' CSS class.
    role: str = ""

    def text(self, row: StandingsRow, leader: StandingsRow) -> str:
        value = self.value(row, leader)
        return NOTHING if value is None else self.show(value)


def _tallied(heading: str, meaning: str, field: str) -> Column:
    return Column(heading, meaning, lambda row, _: getattr(row.tally, field))


def _points(
    heading: str, meaning: str, field: str, show: Callable[[float], str] = figure
) -> Column:
    def value(row: StandingsRow, _: StandingsRow) -> float | None:
        return getattr(row.tally, field) if row.tally.has_points else None

    return Column(heading, meaning, value, show)


def _two_decimals(value: float) -> str:
    """So that the points line up down the column."""
    whole, _, decimals = figure(value).partition(".")
    return f"{whole}.{decimals:0<2}"


def _games_behind(row: StandingsRow, leader: StandingsRow) -> float | None:
    """The usual half of the gap in wins and in losses. An adjustment counts as whole games."""

    def net(own: StandingsRow) -> float:
        return (own.tally.won - own.tally.lost) / 2 + sum(each.points for each in own.adjustments)

    return (net(leader) - net(row) or None) if row.qualified else None


def _halves(games: float) -> str:
    """As in "1½". Someone lower down who has lost fewer can be ahead, as "+½"."""
    whole, half = divmod(abs(games), 1)
    return f"{'+' * (games < 0)}{int(whole) or ''}{'½' * bool(half)}"


def _points_behind(row: StandingsRow, leader: StandingsRow) -> float | None:
    return (leader.score - row.score or None) if row.qualified else None


_signed = partial(figure, signed=True)
PLAYED = _tallied("P", "played", "played")
WON = _tallied("W", "won", "won")
LOST = _tallied("L", "lost", "lost")
DRAWN = _tallied("D", "drawn", "drawn")
PERCENTAGE = replace(_tallied("Pct", "winning percentage", "percentage"), show=percentage)
GAMES_BEHIND = Column("GB", "games behind the leader", _games_behind, _halves)
BEHIND = Column("Behind", "points behind the leader", _points_behind)
FOR = _points("For", "points for", "points_for")
AGAINST = _points("Agst", "points against", "points_against")
DIFFERENCE = _points("Diff", "points difference", "difference", _signed)
AVERAGE = _points("Avg", "average a game", "average", _two_decimals)
BEST = _tallied("Best", "best game", "best_game")
SETS = _tallied("Set", "times set", "sets")
_FURTHER = (PLAYED, WON, LOST, DRAWN, FOR, AGAINST, DIFFERENCE, AVERAGE, BEST, SETS)

# The column that each measure is, before adjustments.
MEASURED = {
    Measure.WINS: WON,
    Measure.PERCENTAGE: PERCENTAGE,
    Measure.LEAGUE_POINTS: _tallied("Pts", "league points", "league_points"),
    Measure.TOTAL_POINTS: replace(FOR, heading="Pts", meaning="total points"),
    Measure.AVERAGE: AVERAGE,
    Measure.DIFFERENCE: DIFFERENCE,
}


def columns_for(measure: Measure, rows: Sequence[StandingsRow]) -> list[Column]:
    """What the table is ranked by comes first. Any other column of only zeros is left out."""
    is_adjusted = any(row.adjustments for row in rows)
    score = replace(MEASURED[measure], value=lambda row, _: row.score, role="ranked")
    if is_adjusted:
        score = replace(score, meaning=f"{MEASURES[measure]} after adjustments")
    record = [WON, LOST, *[DRAWN] * any(row.tally.drawn for row in rows)]
    spare = partial(replace, role="spare")
    match measure:
        case Measure.WINS if is_adjusted:
            lead = [replace(score, heading="Net"), *record, spare(GAMES_BEHIND)]
        case Measure.WINS:
            lead = [replace(WON, role="ranked"), *record[1:], spare(PERCENTAGE), GAMES_BEHIND]
        case Measure.PERCENTAGE:
            lead = [*record, score, spare(GAMES_BEHIND)]
        case Measure.LEAGUE_POINTS:
            lead = [score, BEHIND, *map(spare, record)]
        case Measure.AVERAGE:
            lead = [score, replace(BEHIND, show=_two_decimals), spare(PLAYED)]
        case _:
            lead = [score, BEHIND, spare(PLAYED)]
    shown = {column.heading for column in lead}
    if measure is Measure.TOTAL_POINTS and not is_adjusted:
        shown.add(FOR.heading)
    further = (c for c in _FURTHER if c.heading not in shown and any(c.value(r, r) for r in rows))
    return [*lead, *(replace(column, role="wide") for column in further)]
