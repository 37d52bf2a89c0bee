"""Every export and sample file by name: one list for the pages, the API and the command."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from leagues.core.documents import document
from leagues.core.spreadsheets import Format, Sheet, to_xlsx, write
from leagues.files.exports import people
from leagues.files.exports.matches import hands_sheet, results_sheet, schedule_sheet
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
    "standings": people.standings_sheet,
}

_NIGHTS = date(2026, 1, 6), date(2026, 1, 13), date(2026, 1, 20)

# A small file of each kind to start from. The people in them are made up.
SAMPLES = {
    "players": Sheet(
        "Players",
        ("name", "email", "phone"),
        [
            ("Ann Lee", "ann@example.org", "555-0101"),
            ("Bea Ruiz", "", "555-0102"),
            ("Cal Poe", "cal@example.org", ""),
            ("Dov Katz", "", ""),
        ],
    ),
    "teams": Sheet(
        "Teams",
        ("team", "player_1", "player_2", "division", "seed"),
        [
            ("Aces", "Ann Lee", "Cal Poe", "East", 1),
            ("Jokers", "Bea Ruiz", "Dov Katz", "East", 2),
            ("", "Eve Ito", "Fay Wu", "East", 3),
        ],
    ),
    "games": Sheet(
        "Results",
        ("date", "side_1", "score_1", "side_2", "score_2", "winner"),
        [
            (_NIGHTS[0], "Ann Lee & Cal Poe", 11, "Bea Ruiz & Dov Katz", 7, None),
            (_NIGHTS[1], "Eve Ito & Fay Wu", -3, "Ann Lee & Cal Poe", 12, None),
            (_NIGHTS[2], "Bea Ruiz & Dov Katz", 11, "Eve Ito & Fay Wu", 12, 1),
        ],
    ),
    "weekly-totals": Sheet(
        "Weekly totals",
        ("team", *map(str, _NIGHTS), "total"),
        [
            ("Aces", 41, 38, 52, 131),
            ("Jokers", 35, -4, 47, 78),
            ("Eve Ito & Fay Wu", 44, None, 29, 73),
        ],
    ),
}


@dataclass(frozen=True)
class Download:
    filename: str
    content: bytes

    def as_response(self) -> HttpResponse:
        disposition = content_disposition_header(as_attachment=True, filename=self.filename)
        headers = {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}
        content_type = content_type_of(self.filename.rpartition(".")[2])
        return HttpResponse(self.content, content_type=content_type, headers=headers)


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
    if what == "roster":
        content = write(people.roster_sheet(scope, contact=contact), Format(file_format))
    elif what == "ratings":
        club = scope if isinstance(scope, Club) else scope.club
        content = write(people.ratings_sheet(club), Format(file_format))
    elif isinstance(scope, Club):
        raise Refusal(f"The {what} export is of one competition. Say which.")
    elif what == "bracket":
        content = export_bracket(scope, file_format, paper=paper, blank=blank)
    elif what == "season":
        # Contact details are no part of a competition's version.
        roster = people.roster_sheet(scope, contact=contact)
        make = partial(_season, scope, roster)
        content = document(scope, f"season {contact=}", make, also_follows=roster)
    else:
        sheet, kind = _SHEETS[what], Format(file_format)
        content = document(scope, f"{what}.{kind}", lambda: write(sheet(scope), kind))
    return Download(f"{scope.slug}-{what}.{file_format}", content)


def content_type_of(file_format: str) -> str:
    return CONTENT_TYPES.get(file_format) or Format(file_format).content_type


def _season(competition: Competition, roster: Sheet) -> bytes:
    stages = list(competition.stages.all())
    titles = [f"Standings, {stage}" for stage in stages] if len(stages) > 1 else ["Standings"]
    return to_xlsx(
        *map(people.stage_standings, stages, titles),
        results_sheet(competition),
        schedule_sheet(competition),
        roster,
        hands_sheet(competition),
    )
