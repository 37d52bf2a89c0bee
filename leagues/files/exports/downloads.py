"""Everything that can be exported, by name: one list for the pages, the API and the command."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from leagues.core.spreadsheets import Format, Sheet, to_xlsx, write
from leagues.files.exports.hands import hands_sheet
from leagues.files.exports.ratings import ratings_sheet
from leagues.files.exports.results import results_sheet
from leagues.files.exports.rosters import club_roster, competition_roster
from leagues.files.exports.schedules import schedule_sheet
from leagues.files.exports.standings import stage_standings, standings_sheet
from leagues.knockouts.exports.downloads import CONTENT_TYPES, PAPERS, export_bracket
from leagues.models import Club, Competition
from scoring.engine import Refusal
from scoring.engine.wording import listed

TABLE_FORMATS = tuple(file_format.value for file_format in Format)
FORMATS = {
    **dict.fromkeys(("roster", "schedule", "results", "hands", "standings"), TABLE_FORMATS),
    "season": (Format.XLSX.value,),
    "bracket": tuple(CONTENT_TYPES),
    "ratings": TABLE_FORMATS,
}
OF_A_CLUB = ("roster", "ratings")

_SHEETS: dict[str, Callable[[Competition], Sheet]] = {
    "schedule": schedule_sheet,
    "results": results_sheet,
    "hands": hands_sheet,
    "standings": standings_sheet,
}


@dataclass(frozen=True)
class Download:
    filename: str
    content_type: str
    content: bytes

    def as_response(self) -> HttpResponse:
        disposition = content_disposition_header(as_attachment=True, filename=self.filename)
        headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
        return HttpResponse(self.content, content_type=self.content_type, headers=headers)


def export(
    scope: Club | Competition,
    what: str,
    file_format: str,
    *,
    contact: bool,
    paper: str = PAPERS[0],
    blank: bool = False,
) -> Download:
    """Only with `contact` has a roster emails and phones. `paper` and `blank` are a bracket's."""
    if what not in FORMATS:
        raise Refusal(f"There is no export called “{what}”. There are {listed(FORMATS)}.")
    if file_format not in FORMATS[what]:
        raise Refusal(f"The {what} export comes as {listed(FORMATS[what], 'or')}.")
    content_type = CONTENT_TYPES.get(file_format) or Format(file_format).content_type
    if what == "bracket" and isinstance(scope, Competition):
        content = export_bracket(scope, file_format, paper=paper, blank=blank)
    else:
        content = _content(scope, what, file_format, contact)
    return Download(f"{scope.slug}-{what}.{file_format}", content_type, content)


def _content(scope: Club | Competition, what: str, file_format: str, contact: bool) -> bytes:
    if what == "ratings":
        sheet = ratings_sheet(scope if isinstance(scope, Club) else scope.club)
    elif isinstance(scope, Club):
        if what != "roster":
            raise Refusal(f"The {what} export is of one competition. Say which.")
        sheet = club_roster(scope, contact=contact)
    elif what == "roster":
        sheet = competition_roster(scope, contact=contact)
    elif what == "season":
        return _season(scope, contact)
    else:
        sheet = _SHEETS[what](scope)
    return write(sheet, Format(file_format))


def _season(competition: Competition, contact: bool) -> bytes:
    stages = list(competition.stages.all())
    titles = [f"Standings, {stage}" for stage in stages] if len(stages) > 1 else ["Standings"]
    return to_xlsx(
        *map(stage_standings, stages, titles),
        results_sheet(competition),
        schedule_sheet(competition),
        competition_roster(competition, contact=contact),
        hands_sheet(competition),
    )
