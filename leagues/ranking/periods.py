"""Cut a stage's results down to a part of the season."""

from dataclasses import replace
from datetime import date, timedelta

from leagues.ranking.results import Results
from leagues.ranking.settings import RankingSettings

DAY = timedelta(days=1)


def as_of_round(results: Results, number: int) -> Results:
    """The results up to and including a round."""
    rounds = tuple(turn for turn in results.rounds if turn.number <= number)
    last_night = max((turn.night for turn in rounds if turn.night), default=date.max)
    dated = between(results, date.min, last_night)
    in_rounds = (m for m in results.matches if m.round is not None and m.round <= number)
    outside_rounds = (m for m in dated.matches if m.round is None)
    return replace(
        dated,
        rounds=rounds,
        matches=(*in_rounds, *outside_rounds),
        adjustments=tuple(change for change in results.adjustments if change.round <= number),
    )


def between(results: Results, first: date, last: date) -> Results:
    """The results from one night to another. Whatever has no date belongs to the start."""

    def within(night: date | None) -> bool:
        return first <= (night or date.min) <= last

    return replace(
        results,
        rounds=tuple(turn for turn in results.rounds if within(turn.night)),
        matches=tuple(match for match in results.matches if within(match.night)),
        adjustments=tuple(change for change in results.adjustments if within(change.night)),
        night_totals=tuple(total for total in results.night_totals if within(total.night)),
    )


def half(results: Results, settings: RankingSettings, number: int) -> Results:
    """The first or second half. Of an odd number of nights, the first half has the extra one."""
    nights = results.scheduled_nights()
    middle = nights[(len(nights) + 1) // 2] if len(nights) > 1 else date.max
    start = max(settings.second_half_starts or middle, date.min + DAY)
    if number == 1:
        return between(results, date.min, start - DAY)
    return between(results, start, date.max)


def before_latest(results: Results) -> Results | None:
    """The results before the latest round (or night, where there are no rounds), if any."""
    if len(rounds := results.begun_rounds()) > 1:
        return as_of_round(results, rounds[-2].number)
    if len(nights := results.begun_nights()) > 1:
        return between(results, date.min, nights[-2])
    return None
