"""Order entries that are level, and record which rule did it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import fsum
from typing import NamedTuple

from leagues.ranking.credits import Credit, Tally, rounded
from leagues.ranking.settings import TieBreak

RIVALS_NAMED = 3


class Compared(NamedTuple):
    """How one of a tied group did by a rule. All but `value` are for head-to-head."""

    entry: int
    value: float
    won: int = 0
    lost: int = 0
    # The nights of its meetings, if it won them all: by play, or else all by forfeit.
    won_on: tuple[date, ...] = ()
    by_forfeit: bool = False


@dataclass(frozen=True, slots=True)
class TieStep:
    """One rule that split a tied group. With no rule, nothing could, and the place is shared."""

    rule: TieBreak | None
    value: float
    among: int
    # The first few of the others: enough to name, and small when a thousand are level.
    rivals: tuple[int, ...]
    # The whole group if all of it is named, and otherwise only this entry.
    compared: tuple[Compared, ...]


# The entries that share a place, each with the steps that put it there.
Place = Mapping[int, tuple[TieStep, ...]]


@dataclass(frozen=True)
class Evidence:
    """What the tie-breaks can look at."""

    tallies: Mapping[int, Tally]
    credits: Mapping[int, Sequence[Credit]]
    strengths: Mapping[int, float]
    decisions: Sequence[tuple[int, ...]]

    def knows(self, rule: TieBreak, entry: int) -> bool:
        """Whether everything that the rule counts was recorded for this entry."""
        tally = self.tallies[entry]
        if rule is TieBreak.FEWEST_SETS:
            return tally.sets_known
        if tally.games_without_score and rule in NEED_EVERY_SCORE:
            return False
        return tally.games_known or rule not in NEED_EVERY_GAME

    def value(self, rule: TieBreak, entry: int, group: frozenset[int]) -> float:
        match rule:
            case TieBreak.HEAD_TO_HEAD:
                return sum([credit.won - credit.lost for credit in self._meetings(entry, group)])
            case TieBreak.DIFFERENCE:
                return self.tallies[entry].difference
            case TieBreak.POINTS_FOR:
                return self.tallies[entry].points_for
            case TieBreak.WINS:
                return self.tallies[entry].won
            case TieBreak.FEWEST_SETS:
                return self.tallies[entry].sets
            case TieBreak.BUCHHOLZ:
                return rounded(fsum(self._opposition(entry)))
            case TieBreak.MEDIAN_BUCHHOLZ:
                opposition = self._opposition(entry)
                return rounded(fsum(opposition[1:-1] if len(opposition) > 2 else opposition))
            case TieBreak.BY_HAND:
                # A decision applies only if it covers the whole group.
                orders = (order for order in reversed(self.decisions) if group.issubset(order))
                return next((order.index(entry) + 1 for order in orders), 0)

    def compared(
        self, rule: TieBreak | None, entry: int, group: frozenset[int], value: float
    ) -> Compared:
        if rule is not TieBreak.HEAD_TO_HEAD:
            return Compared(entry, value)
        met = [credit for credit in self._meetings(entry, group) if credit.form]
        form = "".join([credit.form for credit in met])
        forfeited = {not (credit.games or credit.games_without_score) for credit in met}
        is_sweep = set(form) == {"W"} and len(forfeited) == 1
        nights = sorted({credit.night for credit in met if credit.night and is_sweep})
        won, lost = form.count("W"), form.count("L")
        return Compared(entry, value, won, lost, tuple(nights), forfeited == {True})

    def _meetings(self, entry: int, group: frozenset[int]) -> list[Credit]:
        return [credit for credit in self.credits[entry] if not group.isdisjoint(credit.opponents)]

    def _opposition(self, entry: int) -> list[float]:
        met = (each for c in self.credits[entry] if not c.resumed for each in c.opponents)
        return sorted(self.strengths.get(opponent, 0) for opponent in met)


NEED_EVERY_GAME = frozenset(
    {TieBreak.DIFFERENCE, TieBreak.WINS, TieBreak.BUCHHOLZ, TieBreak.MEDIAN_BUCHHOLZ}
)
NEED_EVERY_SCORE = frozenset({TieBreak.DIFFERENCE, TieBreak.POINTS_FOR})
LOWER_IS_BETTER = frozenset({TieBreak.FEWEST_SETS, TieBreak.BY_HAND})


def break_tie(
    level: Sequence[int], rules: Sequence[TieBreak], evidence: Evidence, *, explain: bool
) -> Iterator[Place]:
    """The places of entries that are level, best first. Their steps are kept only to `explain`.

    The first rule that tells any of them apart splits the group, and each part that is still
    level starts again from the first rule, as a smaller league of its own. A rule is skipped
    if its figure is unknown for anyone in the group.
    """
    steps: dict[int, tuple[TieStep, ...]] = dict.fromkeys(level, ())
    waiting = [sorted(level)]
    while waiting:
        group = waiting.pop()
        if len(group) == 1:
            yield {entry: steps[entry] for entry in group}
            continue
        rule, values = _first_to_split(group, rules, evidence)
        for entry, step in _steps(group, rule, values, evidence) if explain else ():
            steps[entry] += (step,)
        if rule is None:
            yield {entry: steps[entry] for entry in group}
            continue
        worst_first = sorted(group, key=values.__getitem__, reverse=rule in LOWER_IS_BETTER)
        waiting.extend(list(part) for _, part in groupby(worst_first, values.__getitem__))


def _steps(
    group: list[int], rule: TieBreak | None, values: dict[int, float], evidence: Evidence
) -> Iterator[tuple[int, TieStep]]:
    first_few, members = group[: RIVALS_NAMED + 1], frozenset(group)
    figures = {each: evidence.compared(rule, each, members, values[each]) for each in group}
    for entry in group:
        rivals = tuple([other for other in first_few if other != entry][:RIVALS_NAMED])
        compared = tuple(figures.values()) if first_few == group else (figures[entry],)
        yield entry, TieStep(rule, values[entry], len(group), rivals, compared)


def _first_to_split(
    group: list[int], rules: Sequence[TieBreak], evidence: Evidence
) -> tuple[TieBreak | None, dict[int, float]]:
    members = frozenset(group)
    for rule in rules:
        if not all(evidence.knows(rule, entry) for entry in group):
            continue
        values = {entry: evidence.value(rule, entry, members) for entry in group}
        if len(set(values.values())) > 1:
            return rule, values
    return None, dict.fromkeys(group, 0)
