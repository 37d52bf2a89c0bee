"""Why a tie came out as it did, in plain sentences.

Verbs are in the past tense, which suits both a pair and one player.
"""

from collections.abc import Mapping

from leagues.ranking.settings import Measure, TieBreak
from leagues.ranking.standings import StandingsRow
from leagues.ranking.tiebreaks import LOWER_IS_BETTER, Compared, TieStep
from leagues.ranking.wording import MEASURES, figure, score_in
from scoring.engine.wording import listed

_STRENGTHS = (TieBreak.BUCHHOLZ, TieBreak.MEDIAN_BUCHHOLZ)
_MOST_DATES = 3

# What the higher of two did, and what decides between more.
_REASONS = {
    TieBreak.DIFFERENCE: ("had the better points difference", "Points difference decides"),
    TieBreak.POINTS_FOR: ("scored more points", "Points scored decide"),
    TieBreak.WINS: ("had more wins", "The number of wins decides"),
    TieBreak.FEWEST_SETS: ("went set less often", "Going set least often decides"),
    TieBreak.BUCHHOLZ: (
        "faced stronger opponents, going by their {}",
        "Facing stronger opponents decides, going by their {}",
    ),
    TieBreak.MEDIAN_BUCHHOLZ: (
        "faced stronger opponents, going by their {} without the best and worst",
        "Facing stronger opponents decides, going by their {} without the best and worst",
    ),
}


def explain_tie(row: StandingsRow, measure: Measure, names: Mapping[int, str]) -> str:
    """Whom the row was level with, and what placed it. Empty if it was level with nobody."""
    sentences: list[str] = []
    for step in row.tie:
        opening = "Still level" if sentences else f"Level on {MEASURES[measure]}"
        sentences += [f"{opening} with {_rivals(step, names)}", _verdict(step, measure, names)]
    # A name such as "Ray Jr." brings its own full stop.
    return " ".join(f"{sentence.removesuffix('.')}." for sentence in sentences)


def _rivals(step: TieStep, names: Mapping[int, str]) -> str:
    rivals = [names[entry] for entry in step.rivals]
    if unnamed := step.among - 1 - len(rivals):
        rivals.append(f"{unnamed} more")
    return listed(rivals)


def _verdict(step: TieStep, measure: Measure, names: Mapping[int, str]) -> str:
    if (rule := step.rule) is None:
        return "No tie-break separates them, so they share the place"
    sign = 1 if rule in LOWER_IS_BETTER else -1
    best_first = sorted(step.compared, key=lambda each: (sign * each.value, names[each.entry]))
    first = names[best_first[0].entry]
    if rule is TieBreak.HEAD_TO_HEAD:
        return _head_to_head(best_first, names)
    if rule is TieBreak.BY_HAND:
        return f"The organiser {f'put {first} ahead' if step.among == 2 else 'decided the order'}"

    def shown(each: Compared) -> str:
        if rule in _STRENGTHS:
            return score_in(measure, each.value)
        return figure(each.value, signed=rule is TieBreak.DIFFERENCE)

    did, decides = (words.format(MEASURES[measure]) for words in _REASONS[rule])
    if step.among == 2:
        return f"{first} {did}: {' to '.join(map(shown, best_first))}"
    return f"{decides}: {listed([f'{shown(each)} for {names[each.entry]}' for each in best_first])}"


def _head_to_head(best_first: list[Compared], names: Mapping[int, str]) -> str:
    first, last = best_first[0], best_first[-1]
    if len(best_first) == 2 and 0 < len(first.won_on) <= _MOST_DATES and not last.won:
        dates = listed([f"{night:%b} {night.day}" for night in first.won_on])
        how = " by forfeit" * first.by_forfeit
        return f"{names[first.entry]} beat {names[last.entry]}{how} on {dates}"
    leader = f"{names[first.entry]} went {first.won}–{first.lost}"
    if len(best_first) == 1:
        return f"Results between them decide: {leader}"
    others = [f"{names[each.entry]} {each.won}–{each.lost}" for each in best_first[1:]]
    return f"Against each other, {listed([leader, *others])}"
