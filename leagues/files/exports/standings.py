"""A competition's table, with every column."""

from leagues.core.spreadsheets import Cell, Sheet
from leagues.models import Competition, Stage
from leagues.ranking.standings import StandingsRow
from leagues.standings.queries import standings_for, table_stage

_TALLY = (
    *("played", "won", "drawn", "lost", "points_for", "points_against", "difference"),
    *("league_points", "games", "average", "best_game", "sets"),
)
_COLUMNS = ("rank", "name", *_TALLY, "adjustment", "division", "withdrawn", "tie_break")


def standings_sheet(competition: Competition) -> Sheet:
    return stage_standings(table_stage(competition) or competition.stages.all()[0], "Standings")


def stage_standings(stage: Stage, title: str) -> Sheet:
    table = standings_for(stage)
    divisions = list(dict.fromkeys(row.division for row in table.rows))
    has_table = stage.handler.has_table
    ranks = {row.entry: row.rank for row in table.rows} if has_table else stage.handler.places()

    def order(row: StandingsRow) -> tuple[int, int, str]:
        """Those who share a place go by name, which is the same in every copy of the season."""
        return divisions.index(row.division), ranks.get(row.entry, 0), table.names[row.entry]

    rows = [
        [
            ranks.get(row.entry),
            table.names[row.entry],
            *(_figure(getattr(row.tally, column)) for column in _TALLY),
            _figure(sum(adjustment.points for adjustment in row.adjustments)),
            row.division,
            row.withdrawn,
            table.explain(row) if has_table else "",
        ]
        for row in sorted(table.rows, key=order)
    ]
    return Sheet(title, _COLUMNS, rows)


def _figure(value: float | None) -> Cell:
    if value is None:
        return None
    return int(value) if value == int(value) else round(value, 3)
