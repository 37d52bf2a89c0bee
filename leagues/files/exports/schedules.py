"""Every match, played or not. With scores typed into its blanks, it imports as results."""

from leagues.core.spreadsheets import Sheet
from leagues.files.exports.sides import SidedRow, game_rows, sided_sheet, unplayed_row
from leagues.matches.queries import list_matches
from leagues.models import Competition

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
