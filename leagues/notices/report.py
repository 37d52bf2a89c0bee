"""A night's report: its winner and results, the standings after it, and what comes next."""

from datetime import date

from django.contrib.humanize.templatetags.humanize import ordinal

from leagues.core.night_details import Timetable
from leagues.core.tonight import long_day
from leagues.models import Night, Stage
from leagues.notices.ready_messages import (
    ReadyMessage,
    Section,
    shortened,
    signed,
    what_follows,
)
from leagues.ranking.results import between
from leagues.ranking.settings import Measure
from leagues.ranking.wording import MEASURES
from leagues.ratings.recap import Recap, recap_of, stages_on
from leagues.standings.queries import compute_standings, load_record
from leagues.standings.table import TableRow, table_of

# Lower places in a bracket say only who was knocked out early.
_PLACES_NAMED = 4


def report_of(night: Night, link: str, recap: Recap | None = None) -> ReadyMessage:
    competition, recap = night.competition, recap or recap_of(night)
    timetable = Timetable(competition)
    results = [
        Section(title or "Results", [f"• {line}" for line in lines])
        for title, lines in recap.results
    ]
    unfinished = f"Matches still to finish: {recap.unfinished}."
    sections = [
        Section("", [f"{title}: {sentence}" for title, sentence in recap.highlights]),
        *shortened(results),
        Section("", [unfinished] if recap.unfinished else []),
        *shortened([part for stage in stages_on(night) for part in _ranking(stage, night.date)]),
        *what_follows(timetable, night.date, with_matches=True),
        Section("", timetable.notices),
    ]
    return signed(competition, f"{long_day(night.date)}, {night.date.year}", sections, link)


def _ranking(stage: Stage, day: date) -> list[Section]:
    """As it stood after that night. It has places and scores, and no falls or penalties."""
    if not stage.handler.has_table:
        if stage.matches.filter(night__date__gt=day).exists():
            return []
        names = dict(stage.competition.entries.values_list("pk", "name"))
        places = sorted((place, names[entry]) for entry, place in stage.handler.places().items())
        lines = [f"{ordinal(place)}: {name}" for place, name in places if place <= _PLACES_NAMED]
        return [Section(f"{stage}: final places", lines)] if lines else []
    record = load_record(stage)
    standings = compute_standings(stage, record, between(record.results, date.min, day))
    table, measure = table_of(stage, standings), MEASURES[standings.measure]
    return [
        Section(
            f"Standings{f' in {division}' if division else ''}, by {measure}",
            [_standing(row, standings.measure) for row in rows],
        )
        for division, rows in (table.divisions if table.begun else ())
    ]


def _standing(row: TableRow, measure: Measure) -> str:
    """As in "1. Ann & Bo 5–2" or "1. Ann & Bo 48 pts"."""
    texts = {column.heading: text for column, text in row["lead"]}
    score = next(text for column, text in row["lead"] if column.role == "ranked")
    record = "–".join(texts[heading] for heading in "WLD" if heading in texts)
    match measure:
        case Measure.WINS:
            score = f"{record} (net {score})" if "Net" in texts else record
        case Measure.PERCENTAGE:
            score = f"{record} ({score})"
        case Measure.LEAGUE_POINTS | Measure.TOTAL_POINTS:
            score += " pt" if score == "1" else " pts"
    has_a_place = row["rank"][-1].isdigit()
    return f"{row['rank']}{'.' * has_a_place} {row['name']} {score}"
