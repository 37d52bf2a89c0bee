"""Each night's own table, its winner and its best game. Nothing else defines those."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from leagues.ranking.credits import Credit, credits_by_entry
from leagues.ranking.results import Entrant, Results
from leagues.ranking.settings import RankingSettings, TieBreak
from leagues.ranking.standings import StandingsRow, placings


@dataclass(frozen=True, slots=True)
class NightTable:
    night: date
    # Everyone who played or was given something that night, best first.
    rows: tuple[StandingsRow, ...]
    # False for a date on which only moved matches were played, which has no winner.
    is_regular: bool = True

    @property
    def winners(self) -> list[StandingsRow]:
        """First in the table. Several, if no tie-break separates them."""
        return [row for row in self.rows if self.is_regular and row.qualified and row.rank == 1]

    @property
    def best_game(self) -> int | None:
        """The most points in one game."""
        games = (row.tally.best_game for row in self.rows)
        return max((points for points in games if points is not None), default=None)

    @property
    def best_game_by(self) -> list[int]:
        best = self.best_game
        return sorted(r.entry for r in self.rows if r.tally.games and r.tally.best_game == best)


def night_settings(settings: RankingSettings) -> RankingSettings:
    """A night is ranked as the season is, but only those who played in it have a place."""
    rules = tuple(rule for rule in settings.tie_breaks if rule is not TieBreak.BY_HAND)
    return settings.model_copy(update={"tie_breaks": rules, "drop_worst": 0, "minimum_games": 1})


def by_night(results: Results, settings: RankingSettings) -> tuple[NightTable, ...]:
    credits: dict[date | None, dict[int, list[Credit]]] = defaultdict(lambda: defaultdict(list))
    for entry, own in credits_by_entry(results, settings).items():
        for credit in own:
            if credit != Credit(credit.night, moved_from=credit.moved_from, round=credit.round):
                credits[credit.night][entry].append(credit)
    alone, regular = night_settings(settings), set(results.regular_nights())
    return tuple(
        NightTable(night, _rows(credits[night], alone), night in regular)
        for night in results.begun_nights()
    )


def _rows(
    credits: Mapping[int, list[Credit]], settings: RankingSettings
) -> tuple[StandingsRow, ...]:
    # Without divisions, adjustments or ties decided by hand, since those can come at any time.
    ranked = placings(Results(tuple(map(Entrant, credits))), credits, settings)
    return tuple(replace(row, rank=rank, tie=tie) for row, rank, tie in ranked)
