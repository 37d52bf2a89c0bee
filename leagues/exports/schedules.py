"""Every match, played or not. With scores typed into its blanks, it imports as results."""

from leagues.exports.sides import SidedRow, game_rows, sided_sheet, unplayed_row
from leagues.exports.tables import Sheet
from leagues.models import Competition
from leagues.services.match.listings import list_matches

_COLUMNS = ("date", "part", "round", "table", "match", ("side", "score"), "winner")


def schedule_sheet(competition: Competition) -> Sheet:
    rows: list[SidedRow] = []
    for stage in competition.stages.all():
        for match in list_matches(stage.matches.all()):
            games = [row for _, row in game_rows(match, stage.name)]
            rows += games
            if not (games and match.finished):
                rows.append(unplayed_row(match, stage.name))
    return sided_sheet("Schedule", _COLUMNS, rows)
