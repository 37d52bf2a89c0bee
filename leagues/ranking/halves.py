"""Who wins each half of a season, and the order that this gives its playoffs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from leagues.ranking.results import Results, half
from leagues.ranking.settings import RankingSettings
from leagues.ranking.standings import StandingsRow, standings


def half_table(results: Results, settings: RankingSettings, number: int) -> list[StandingsRow]:
    """Only those who have a place in it."""
    rows = standings(half(results, settings, number), settings)
    return [row for row in rows if row.qualified and (row.tally.played or row.score)]


def leaders(
    rows: Iterable[StandingsRow], key: Callable[[StandingsRow], tuple[int, ...]]
) -> list[list[int]]:
    """For each division, the entries with the lowest key."""
    divisions: dict[str, dict[tuple[int, ...], list[int]]] = {}
    for row in rows:
        divisions.setdefault(row.division, {}).setdefault(key(row), []).append(row.entry)
    return [own[min(own)] for own in divisions.values()]


def half_winners_first(
    season: Sequence[StandingsRow], results: Results, settings: RankingSettings
) -> list[StandingsRow]:
    """The `season` rows of those still playing, ranked again with each half's best of them on top.

    A tie in a half goes to whoever is higher in the season. Those level in both come after an
    outright winner, and share a rank.
    """
    ranks, tiers = {row.entry: row.rank for row in season}, dict[int, int]()
    for number in (1, 2):
        rows = (row for row in half_table(results, settings, number) if row.entry in ranks)
        for level in leaders(rows, lambda row: (row.rank, ranks[row.entry])):
            tiers |= {entry: min(tiers.get(entry, 1), int(len(level) > 1)) for entry in level}
    step = len(results.entrants)
    moved = [replace(row, rank=tiers.get(row.entry, 2) * step + row.rank) for row in season]
    divisions = list(dict.fromkeys(row.division for row in season))
    return sorted(moved, key=lambda row: (divisions.index(row.division), row.rank))
