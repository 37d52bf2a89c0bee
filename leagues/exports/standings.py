"""A competition's table, with every column."""

from leagues.exports.tables import Cell, Sheet
from leagues.models import Competition, Stage
from leagues.services.standings import standings_for, table_stage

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
    # Those who share a place are listed by name, which is the same in every copy of the season.
    ordered = sorted(
        table.rows,
        key=lambda row: (divisions.index(row.division), row.rank, table.names[row.entry]),
    )
    rows = [
        [
            row.rank,
            table.names[row.entry],
            *(_figure(getattr(row.tally, column)) for column in _TALLY),
            _figure(sum(adjustment.points for adjustment in row.adjustments)),
            row.division,
            row.withdrawn,
            table.explain(row),
        ]
        for row in ordered
    ]
    return Sheet(title, _COLUMNS, rows)


def _figure(value: float | None) -> Cell:
    if value is None:
        return None
    return int(value) if value == int(value) else round(value, 3)
