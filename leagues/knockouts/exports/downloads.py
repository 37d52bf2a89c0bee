"""A competition's bracket as a file."""

import json
from functools import partial

from django.utils.formats import date_format

from leagues.core.documents import document
from leagues.core.spreadsheets import Cell, Format, Sheet, to_csv
from leagues.core.tonight import tonights_date
from leagues.knockouts.consolation.queries import with_consolation
from leagues.knockouts.drawing.boxes import Bracket, MatchBox
from leagues.knockouts.exports.bracket_json import manager_data
from leagues.knockouts.exports.bracket_svg import bracket_svg
from leagues.knockouts.queries import bracket_of, knockout_of
from leagues.models import Competition, Match, Stage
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
    make = partial(_bracket_file, competition, file_format, paper, blank)
    return document(competition, f"bracket.{file_format} {paper} {blank=}", make)


def _bracket_file(competition: Competition, file_format: str, paper: str, blank: bool) -> bytes:
    stage = knockout_of(competition)
    if stage is None:
        raise Refusal(f"{competition} has no knockout, so it has no bracket.")
    bracket = with_consolation(stage, bracket_of(stage))
    if blank:
        bracket = bracket.blank()
    if file_format == "pdf":
        # ReportLab is slow to import, and only this needs it.
        from leagues.knockouts.exports.bracket_pdf import bracket_pdf

        return bracket_pdf(bracket, paper, club=competition.club.name, dates=_dates(stage))
    if file_format == "svg":
        return bracket_svg(bracket)
    if file_format == "csv":
        return to_csv(_sheet(bracket))
    return json.dumps(manager_data(bracket), ensure_ascii=False, indent=1).encode() + b"\n"


def _dates(stage: Stage) -> str:
    """When it is played. Before the start that is not known, so say when it was drawn."""
    matches = Match.objects.filter(stage__competition=stage.competition)
    played_on = matches.filter(stage__number__gte=stage.number).values_list("night__date")
    if not (days := sorted({day for (day,) in played_on})):
        return f"As seeded on {date_format(tonights_date(stage.competition.club), 'F j, Y')}"
    if len(days) == 1:
        return date_format(days[0], "F j, Y")
    return " to ".join(date_format(day, "M j, Y") for day in (days[0], days[-1]))


def _sheet(bracket: Bracket) -> Sheet:
    sides = [f"{column}_{side}" for side in (1, 2) for column in ("seed", "side", "score")]
    columns = ("match", "round", *sides, "winner", "note", "winner_to", "loser_to", "bracket")
    rows = [
        [*_row(box), "consolation" if part.is_consolation else "main"]
        for part in bracket.parts
        for box in part.boxes.values()
    ]
    return Sheet("Bracket", columns, rows)


def _row(box: MatchBox) -> list[Cell]:
    sides = [
        cell
        for side, row in enumerate(box.rows)
        for cell in (row.seed, row.name or row.placeholder, box.play.score(side))
    ]
    winner = next((row.name for row in box.rows if row.won), None)
    return [box.number, box.round_title, *sides, winner, box.status, box.winner_to, box.loser_to]
