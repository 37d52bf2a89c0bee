"""A season part-way through: what each entry is sure of, and what is left to play."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from statistics import median_low
from typing import NamedTuple

from leagues.ranking.credits import Credit, credits_by_entry
from leagues.ranking.race.endings import UNBOUNDED, OpenMatch, endings_of, fewest_games, worth
from leagues.ranking.results import MatchResult, Results, Side
from leagues.ranking.settings import Award, Measure, RankingSettings
from leagues.ranking.standings import placings

_MEASURES = {Measure.WINS, Measure.LEAGUE_POINTS, Measure.TOTAL_POINTS, Measure.DIFFERENCE}
_AWARDS = ("bye", "sit_out", "forfeit_win", "forfeit_loss", "before_joining", "after_withdrawing")
# Any other setting, and so any new one, must have its default for the race to say anything.
_SETTINGS = {
    *("measure", "tie_breaks", "wins_count", "win", "draw", "loss"),
    *("halves", "second_half_starts", *_AWARDS),
}


def is_modelled(settings: RankingSettings) -> bool:
    changed = settings.model_dump(exclude_defaults=True)
    return settings.measure in _MEASURES and changed.keys() <= _SETTINGS


class Shares(NamedTuple):
    """How many go through from each division, and how many more of those who come next."""

    each: int
    extra: int


def shares_of(sizes: Collection[int], places: int) -> Shares:
    """As `formats.qualifying.make_cut` fills the places, from divisions of these sizes."""
    for each in range(max(sizes, default=0)):
        if places < (tier := sum(size > each for size in sizes)):
            return Shares(each, places)
        places -= tier
    return Shares(max(sizes, default=0), 0)


class Season:
    """It takes the schedule as it stands to be played out, so every bye and walkover will count."""

    def __init__(
        self,
        results: Results,
        settings: RankingSettings,
        matches: Sequence[OpenMatch],
        places: int,
        *,
        for_playoffs: bool = True,
    ) -> None:
        self.settings, self.matches = settings, matches
        settled = _settled(results, matches)
        self.credits = credits_by_entry(settled, settings)
        self.rows = {row.entry: row for row, _, _ in placings(settled, self.credits, settings)}
        racing = (r for r in self.rows.values() if r.is_in_the_race(for_playoffs=for_playoffs))
        self.divisions = {row.entry: row.division for row in racing}
        self.shares = shares_of(Counter(self.divisions.values()).values(), places)
        self._first_open = min((match.night for match in matches), default=date.max)
        self._unplayed, self._usual = self._worth_of_unplayed(settled)
        self.endings = [endings_of(match, settings, self._unplayed) for match in matches]

    def score(self, entry: int) -> tuple[float, float, float]:
        """Its first measure without the open matches: the lowest, the likeliest and the highest.

        They differ where an award for not playing depends on games still to come.
        """
        low = likely = high = self.rows[entry].score
        awards: list[Award] = [getattr(self.settings, name) for name in _AWARDS]
        for credit in filter(self._may_change, self.credits[entry]):
            if self.settings.measure.needs_scores:
                if any(award.score == "average" for award in awards):
                    low, high = -UNBOUNDED, UNBOUNDED
            elif count := credit.won + credit.drawn + credit.lost:
                each = worth(credit, self.settings) / count
                changes = [each * (other - count) for other in self._unplayed]
                low, high = low + min(changes), high + max(changes)
                likely += each * (self._usual - count)
        return low, likely, high

    def _may_change(self, credit: Credit) -> bool:
        is_award = not (credit.games or credit.games_without_score or credit.is_night_total)
        return is_award and (credit.night or date.min) >= self._first_open

    def _worth_of_unplayed(self, settled: Results) -> tuple[range, int]:
        """The wins that an unplayed match may come to be worth, and the likeliest."""
        if self.settings.wins_count == "matches" or not self.matches:
            return range(1, 2), 1
        voided = {entrant.id for entrant in settled.entrants if entrant.voided}
        whole = [
            match
            for match in settled.matches
            if match.winners and match.games and not match.resumed
            if all(voided.isdisjoint(side.entries) for side in match.sides)
        ]
        lengths = [len(match.games) for match in whole]
        lengths += [n for match in self.matches for n in (fewest_games(match), match.length)]
        # Until a match has been played out, it is worth one.
        has_one = any((match.night or date.min) <= self._first_open for match in whole)
        return range(min(lengths) if has_one else 1, max(lengths) + 1), median_low(lengths)


def _settled(results: Results, matches: Sequence[OpenMatch]) -> Results:
    """With no disputed result and every round counting. An open match keeps its sides drawn."""
    disputed = {(m.round, frozenset(m.sides)) for m in matches if m.disputed}
    kept = (
        match
        for match in results.matches
        if (match.round, frozenset(e for side in match.sides for e in side.entries)) not in disputed
    )
    blank = (MatchResult(tuple(Side((e,)) for e in m.sides), round=m.round) for m in matches)
    rounds = tuple(replace(turn, closed=True) for turn in results.rounds)
    return replace(results, matches=(*kept, *blank), rounds=rounds)
