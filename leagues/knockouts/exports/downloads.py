"""A competition's bracket as a file."""

import json

from leagues.core.spreadsheets import Cell, Format, Sheet, to_csv
from leagues.knockouts.drawing.boxes import Bracket, MatchBox
from leagues.knockouts.exports.bracket_json import manager_data
from leagues.knockouts.exports.bracket_svg import bracket_svg
from leagues.knockouts.queries import bracket_of, knockout_of
from leagues.models import Competition
from scoring.engine import Refusal

CONTENT_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "csv": Format.CSV.content_type,
    "json": Format.JSON.content_type,
}
PAPERS = ("letter", "a4")


def export_bracket(
    competition: Competition, file_format: str, *, paper: str = "letter", blank: bool = False
) -> bytes:
    """Before the start it is the bracket as seeded so far. A `blank` one has only the seeds."""
    if file_format not in CONTENT_TYPES:
        raise Refusal(f"A bracket comes as svg, pdf, csv or json, not {file_format}.")
    if paper not in PAPERS:
        raise Refusal(f"The paper is letter or a4, not {paper}.")
    stage = knockout_of(competition)
    if stage is None:
        raise Refusal(f"{competition} has no knockout, so it has no bracket.")
    bracket = bracket_of(stage).blank() if blank else bracket_of(stage)
    if file_format == "pdf":
        # ReportLab is slow to import, and only this needs it.
        from leagues.knockouts.exports.bracket_pdf import bracket_pdf

        return bracket_pdf(bracket, paper)
    if file_format == "svg":
        return bracket_svg(bracket)
    if file_format == "csv":
        return to_csv(_sheet(bracket))
    return json.dumps(manager_data(bracket), ensure_ascii=False, indent=1).encode() + b"\n"


def _sheet(bracket: Bracket) -> Sheet:
    sides = [f"{column}_{side}" for side in (1, 2) for column in ("seed", "side", "score")]
    columns = ("match", "round", *sides, "winner", "note", "winner_to", "loser_to")
    return Sheet("Bracket", columns, [_row(box) for box in bracket.boxes.values()])


def _row(box: MatchBox) -> list[Cell]:
    sides = [
        cell
        for side, row in enumerate(box.rows)
        for cell in (row.seed, row.name or row.placeholder, box.play.score(side))
    ]
    winner = next((row.name for row in box.rows if row.won), None)
    return [box.number, box.round_title, *sides, winner, box.status, box.winner_to, box.loser_to]
