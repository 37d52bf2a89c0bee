"""Each night's scores on their own, with its high score."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from leagues.ranking.credits import credits_by_entry
from leagues.ranking.results import Results
from leagues.ranking.settings import RankingSettings
from leagues.ranking.tally import Credit, Tally, add_up


@dataclass(frozen=True, slots=True)
class NightScores:
    night: date
    tallies: Mapping[int, Tally]
    # The most points really scored that night: what a bye or forfeit gives cannot win it.
    high_score: int | None
    high_scorers: tuple[int, ...]


def by_night(results: Results, settings: RankingSettings) -> tuple[NightScores, ...]:
    credits: dict[date | None, dict[int, list[Credit]]] = defaultdict(lambda: defaultdict(list))
    for entry, own in credits_by_entry(results, settings).items():
        for credit in own:
            credits[credit.night][entry].append(credit)
    return tuple(_night(night, credits[night], settings) for night in results.begun_nights())


def _night(
    night: date, credits: Mapping[int, list[Credit]], settings: RankingSettings
) -> NightScores:
    scored: dict[int, int] = defaultdict(int)
    for entry, own in credits.items():
        for credit in own:
            if credit.games or credit.is_night_total:
                scored[entry] += int(credit.points_for)
    high_score = max(scored.values(), default=None)
    return NightScores(
        night=night,
        tallies={entry: add_up(own, settings) for entry, own in credits.items()},
        high_score=high_score,
        high_scorers=tuple(sorted(entry for entry in scored if scored[entry] == high_score)),
    )
