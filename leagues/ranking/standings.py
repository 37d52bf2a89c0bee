"""Rank a stage's entries from its results alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from leagues.ranking.credits import Credit, Tally, add_up, credits_by_entry, rounded
from leagues.ranking.results import Adjustment, Entrant, Results, before_latest
from leagues.ranking.settings import Measure, RankingSettings
from leagues.ranking.tiebreaks import Evidence, TieStep, break_tie

FORM_LENGTH = 5


@dataclass(frozen=True, slots=True)
class StandingsRow:
    entry: int
    division: str
    # Counted within the division. Entries that nothing separates share it: 1, 2, 2, 4.
    rank: int
    # The first measure, after adjustments.
    score: float
    tally: Tally
    tie: tuple[TieStep, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    dropped_nights: tuple[date, ...] = ()
    # False for too few games or a voided record: such rows follow all the others.
    qualified: bool = True
    withdrawn: bool = False
    voided: bool = False
    # Places gained since the round before.
    movement: int = 0
    # The latest wins, draws and losses, oldest first, as in "WWLDW".
    form: str = ""

    @property
    def shares_place(self) -> bool:
        return bool(self.tie) and self.tie[-1].rule is None

    def is_in_the_race(self, *, for_playoffs: bool) -> bool:
        """Whoever has withdrawn keeps the place that their results earn, and cannot play on."""
        return not (self.withdrawn if for_playoffs else self.voided)


# A row that has no rank yet, the rank that it earned and the tie-breaks that gave it.
_Placing = tuple[StandingsRow, int, tuple[TieStep, ...]]


def standings(results: Results, settings: RankingSettings) -> tuple[StandingsRow, ...]:
    """Every entry's row, by division and then by rank, with its movement and form."""
    credits = credits_by_entry(results, settings)
    table = list(placings(results, credits, settings))
    moved = _movements(results, table, settings)
    return tuple(
        replace(
            row,
            rank=rank,
            tie=tie,
            movement=moved.get(row.entry, 0),
            form=_form(credits[row.entry]),
        )
        for row, rank, tie in table
    )


def _form(credits: Sequence[Credit]) -> str:
    in_order = sorted(credits, key=lambda credit: (credit.night or date.min, credit.round or 0))
    return "".join([credit.form for credit in in_order])[-FORM_LENGTH:]


def _movements(
    results: Results, table: list[_Placing], settings: RankingSettings
) -> dict[int, int]:
    """A late entry has no place, and takes nobody else's, until its first round."""
    if (earlier := before_latest(results)) is None:
        return {}
    before = _placings(_without_those_to_come(earlier), settings)
    was = {row.entry: rank for row, rank, _ in before if row.qualified}
    entered = _without_those_to_come(results)
    now = table if entered.entrants == results.entrants else _placings(entered, settings)
    return {row.entry: was.get(row.entry, rank) - rank for row, rank, _ in now if row.qualified}


def _without_those_to_come(results: Results) -> Results:
    if all((entrant.first_round or 1) == 1 for entrant in results.entrants):
        return results
    begun = results.begun_numbers()
    counted = (
        match
        for match in results.matches
        if match.games or match.round in begun or any(side.forfeited for side in match.sides)
    )
    drawn = {entry for match in counted for side in match.sides for entry in side.entries}
    drawn.update(total.entry for total in results.night_totals)
    last = max((turn.number for turn in results.begun_rounds()), default=1)
    entered = (e for e in results.entrants if e.id in drawn or (e.first_round or 1) <= last)
    return replace(results, entrants=tuple(entered))


def _placings(results: Results, settings: RankingSettings) -> Iterator[_Placing]:
    return placings(results, credits_by_entry(results, settings), settings, explain=False)


def placings(
    results: Results,
    credits: Mapping[int, list[Credit]],
    settings: RankingSettings,
    *,
    explain: bool = True,
) -> Iterator[_Placing]:
    """The entrants in the order of the table, given the credits of each."""
    nights = results.regular_nights()
    adjustments: dict[int, list[Adjustment]] = defaultdict(list)
    for adjustment in results.adjustments:
        adjustments[adjustment.entry].append(adjustment)

    def unranked(entrant: Entrant) -> StandingsRow:
        own, changes = credits[entrant.id], tuple(adjustments[entrant.id])
        dropped = () if entrant.voided else _worst_nights(own, nights, settings)
        tally = add_up([c for c in own if c.scheduled_for not in dropped], settings)
        games = sum(len(credit.games) + credit.is_night_total for credit in own)
        if not settings.measure.needs_scores:
            games += sum(credit.games_without_score for credit in own)
        needed = max(settings.minimum_games, settings.measure is Measure.AVERAGE)
        return StandingsRow(
            entry=entrant.id,
            division=entrant.division,
            rank=0,
            score=rounded(tally.value(settings.measure, sum(change.points for change in changes))),
            tally=tally,
            adjustments=changes,
            dropped_nights=dropped,
            qualified=games >= needed and not entrant.voided,
            withdrawn=entrant.voided or entrant.last_round is not None,
            voided=entrant.voided,
        )

    rows = list(map(unranked, results.entrants))
    evidence = Evidence(
        tallies={row.entry: row.tally for row in rows},
        credits=credits,
        strengths={row.entry: row.tally.value(settings.measure) for row in rows},
        decisions=results.decisions,
    )
    rows.sort(key=lambda row: row.division)
    for _, own in groupby(rows, lambda row: row.division):
        yield from _ranked(list(own), settings, evidence, explain)


def _worst_nights(
    credits: Sequence[Credit], nights: Sequence[date], settings: RankingSettings
) -> tuple[date, ...]:
    """A missed night scores 0, and averages and percentages ignore it. One night is always kept.

    A moved match stays with its round, or its sides would be taken to have missed that night.
    """
    if not settings.drop_worst:
        return ()
    tallies = {
        night: add_up([credit for credit in credits if credit.scheduled_for == night], settings)
        for night in nights
    }
    if settings.measure is Measure.AVERAGE:
        tallies = {night: tally for night, tally in tallies.items() if tally.average is not None}
    elif settings.measure is Measure.PERCENTAGE:
        tallies = {night: tally for night, tally in tallies.items() if tally.percentage is not None}
    worst_first = sorted(
        tallies,
        key=lambda night: (tallies[night].value(settings.measure), tallies[night].difference),
    )
    return tuple(sorted(worst_first[:-1][: settings.drop_worst]))


def _ranked(
    rows: list[StandingsRow], settings: RankingSettings, evidence: Evidence, explain: bool
) -> Iterator[_Placing]:
    def standing(row: StandingsRow) -> tuple[bool, bool, bool, float]:
        no_average = settings.measure is Measure.AVERAGE and row.tally.average is None
        return row.voided, not row.qualified, no_average, -row.score

    by_entry = {row.entry: row for row in rows}
    ahead = 0
    for _, level in groupby(sorted(rows, key=standing), standing):
        entries = [row.entry for row in level]
        for place in break_tie(entries, settings.tie_breaks, evidence, explain=explain):
            for entry, steps in place.items():
                yield by_entry[entry], ahead + 1, steps
            ahead += len(place)
