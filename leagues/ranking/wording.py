"""Scores and rankings in players' words: figures, and the names of rules."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from leagues.ranking.credits import Tally
from leagues.ranking.nights import NightTable
from leagues.ranking.settings import Measure, TieBreak
from scoring.engine.wording import listed

_MOST_NAMED = 4

MEASURES = {
    Measure.WINS: "wins",
    Measure.PERCENTAGE: "winning percentage",
    Measure.LEAGUE_POINTS: "league points",
    Measure.TOTAL_POINTS: "total points",
    Measure.AVERAGE: "average points",
    Measure.DIFFERENCE: "points difference",
}
TIE_BREAKS = {
    TieBreak.HEAD_TO_HEAD: "head-to-head",
    TieBreak.DIFFERENCE: "points difference",
    TieBreak.POINTS_FOR: "points scored",
    TieBreak.WINS: "most wins",
    TieBreak.FEWEST_SETS: "fewest times set",
    TieBreak.BUCHHOLZ: "opponents’ strength",
    TieBreak.MEDIAN_BUCHHOLZ: "opponents’ strength without the best and worst",
    TieBreak.BY_HAND: "the organiser’s decision",
}


@lru_cache(maxsize=4096)
def figure(value: float, *, signed: bool = False) -> str:
    """A number as a table shows it: two decimals at most, and a real minus sign."""
    digits = f"{abs(value):.2f}".rstrip("0").rstrip(".")
    if digits == "0":
        return digits
    return f"−{digits}" if value < 0 else f"+{digits}" if signed else digits


def percentage(share: float) -> str:
    """As a sports page has it: ".667" or "1.000". A half rounds up."""
    digits = f"{abs(share) + 1e-9:.3f}".removeprefix("0")
    return f"−{digits}" if share < 0 else digits


def score_in(measure: Measure, value: float) -> str:
    return percentage(value) if measure is Measure.PERCENTAGE else figure(value)


def points_in_parts(tally: Tally) -> str:
    """As in "36 + 12": the points scored, and any that were given for not playing."""
    given = tally.points_awarded
    scored = figure(tally.points_for - given)
    return f"{scored} {'+' if given > 0 else '−'} {figure(abs(given))}" if given else scored


def measured(tally: Tally, measure: Measure) -> str:
    if measure is Measure.TOTAL_POINTS:
        return points_in_parts(tally)
    return score_in(measure, tally.value(measure))


def winners_in_words(night: NightTable, measure: Measure, names: Mapping[int, str]) -> str:
    """As in "Ann (total points: 36 + 12)". Empty if nobody has played."""
    if not (winners := night.winners):
        return ""
    scores = {measured(row.tally, measure) for row in winners}
    score = scores.pop() if len(scores) == 1 else score_in(measure, winners[0].score)
    return f"{_first_few([names[row.entry] for row in winners])} ({MEASURES[measure]}: {score})"


def best_game_in_words(night: NightTable, names: Mapping[int, str]) -> str:
    """As in "13, by Ann and Cal". Empty if no game was recorded."""
    if night.best_game is None:
        return ""
    return f"{figure(night.best_game)}, by {_first_few([names[e] for e in night.best_game_by])}"


def scoreline(totals: Sequence[int]) -> str:
    """As in "11–7", or "11 to −2" where a dash would run into a minus sign."""
    if not totals:
        return "no score"
    return (" to " if min(totals) < 0 else "–").join(map(figure, totals))


def _first_few(names: list[str]) -> str:
    others = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{others} more"] if others > 0 else names)
