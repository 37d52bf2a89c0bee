"""Importing results: who each row names, which stage it is for, and whether it is new."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from leagues.competitions.services.stages import current_stage
from leagues.core.names import clean_name, name_key
from leagues.files.reading.headings import words
from leagues.files.reading.name_matching import Cast
from leagues.files.reading.records import BadRow, ResultRecord, What
from leagues.files.reading.report import Effect
from leagues.files.services.destination import stage_settings
from leagues.files.services.job import Job, misfit, place, save_people
from leagues.files.services.journal import IMPORTED_BEFORE, fingerprint
from leagues.files.services.matching import import_matches
from leagues.files.services.non_match_rows import import_rulings
from leagues.files.services.rows import ResultRow, describe
from leagues.knockouts.services import set_seeds, start_bracket
from leagues.models import Competition, Match, Round, Stage, StageEntry

MOST_PARTS = 20


def import_results(job: Job, competition: Competition, *, blank: bool) -> None:
    records = job.report.reading.contents.results
    stages = _stages(job, competition, records, blank=blank)
    job.casting.survey(side.name for record in records for side in record.sides)
    if job.decides_kind and not job.casting.ranks_players:
        job.casting.ranks_players = _played_alone(job, records)
    rows: defaultdict[Stage, list[ResultRow]] = defaultdict(list)
    met: Counter[str] = Counter()
    for record in records:
        mark = _fingerprint(job, record)
        met[mark] += 1
        imported = job.journal.earlier[mark]
        if met[mark] <= imported:
            text = describe(record, record.sides, record.night)
            job.tell(record.row, Effect.ALREADY, text, IMPORTED_BEFORE)
            continue
        try:
            stage = stages.get(record.part)
            if stage is None:
                raise BadRow(f"{competition} has no part called “{record.part}”.")
            casts = _cast(job, competition, record)
        except BadRow as why:
            text = describe(record, record.sides, record.night)
            job.tell(record.row, Effect.PROBLEM, text, str(why))
            continue
        twins = imported if met[mark] == imported + 1 else 0
        rows[stage].append(ResultRow(record, casts, mark, record.night or job.choices.night, twins))
    save_people(job, competition)
    for stage in sorted(rows, key=lambda stage: stage.number):
        stage.refresh_from_db()
        matches = [row for row in rows[stage] if row.record.what.is_match]
        _place(job, stage, rows[stage])
        rebuilds_bracket = blank and stage.handler.is_bracket and bool(matches)
        if rebuilds_bracket:
            _start_bracket(job, stage, rows[stage])
        import_matches(job, stage, matches)
        import_rulings(job, stage, [row for row in rows[stage] if not row.record.what.is_match])
        if rebuilds_bracket:
            job.journal.add(Match, stage.matches.values_list("pk", flat=True))
            job.journal.add(Round, stage.rounds.values_list("pk", flat=True))


def _stages(
    job: Job, competition: Competition, records: Sequence[ResultRecord], *, blank: bool
) -> dict[str, Stage]:
    """The stage for each part that the file names. An export sets a blank competition up."""
    set_ups = {r.part: r.extras.set_up for r in records if r.extras.set_up}
    if blank and 0 < len(set_ups) <= MOST_PARTS:
        stages = {}
        for number, (part, set_up) in enumerate(set_ups.items(), start=1):
            settings = stage_settings(set_up) | ({"name": clean_name(part)} if part else {})
            if number == 1:
                stages[part] = competition.stages.get()
                job.journal.set(stages[part], **settings)
            else:
                open_play = {"number": number, "format": Stage.Format.OPEN, "name": "Games"}
                stages[part] = competition.stages.create(**open_play | settings)
                job.journal.add(Stage, [stages[part].pk])
        if job.decides_kind and not job.casting.ranks_players:
            job.journal.set(competition, entry_kind=set_up.entry_kind)
            job.casting.ranks_players = set_up.entry_kind == Competition.EntryKind.PLAYER.value
            job.decides_kind = False
        job.report.note(f"{competition} takes its rules and its ranking from the file.")
        return stages
    named = {name_key(stage.name): stage for stage in competition.stages.all()}
    parts = {record.part for record in records}
    stages = {part: named[name_key(part)] for part in parts if name_key(part) in named}
    usual = current_stage(competition)
    return {"": usual, **(dict.fromkeys(parts, usual) if len(parts) == 1 else {}), **stages}


def _played_alone(job: Job, records: Sequence[ResultRecord]) -> bool:
    """Whether every side is one player, and not a team known by its name."""
    sides = {side for record in records for side in record.sides}
    names = {side.name or side.players[0] for side in sides}
    if any(len(side.players) > (not side.name) for side in sides):
        return False
    if any(map(job.casting.players_in, names)):
        return False
    layout = job.report.reading.layout
    column = next(x for m, x in layout.columns.items() if m in {"side 1", "player 1", "name"})
    heading = set(words(layout.header.at(column))) if layout.header else set()
    if heading & {"team", "teams", "pair", "partnership"}:
        return False
    return (
        bool(heading & {"player", "players"})
        or not any(side.name for side in sides)
        or any(len(record.sides) > 2 for record in records)
        or all(map(job.casting.person.has, names))
    )


def _cast(job: Job, competition: Competition, record: ResultRecord) -> tuple[Cast, ...]:
    casts = tuple(map(job.casting.cast, record.sides))
    entrants = [entrant for cast in casts for entrant in cast.entrants]
    if len(set(entrants)) < len(entrants):
        twice = next(entrant for entrant in entrants if entrants.count(entrant) > 1)
        raise BadRow(f"{twice} is named twice.")
    for entrant in entrants:
        if entrant.id is None and (why := misfit(job, competition, entrant)):
            raise BadRow(why)
    return casts


def _fingerprint(job: Job, record: ResultRecord) -> str:
    night = record.night or job.choices.night
    sides = sorted((name_key(str(side)), str(side.score), side.absence) for side in record.sides)
    if record.what.is_match:
        return fingerprint(record.part, str(night), "" if record.night else record.round, sides)
    return fingerprint(record.part, str(record.night), record.round, sides, record.what.value)


def _place(job: Job, stage: Stage, rows: Sequence[ResultRow]) -> None:
    """Whoever has a result is in the stage. A bracket takes nobody in once it is drawn."""
    if stage.handler.is_bracket and stage.status != Stage.Status.PLANNED:
        return
    placed, new = set(stage.places.values_list("entry", flat=True)), []
    for row in rows:
        for entry in row.entries:
            if entry not in placed:
                placed.add(entry)
                new.append(StageEntry(stage=stage, entry_id=entry, pool=row.record.division))
    place(job, stage, new)


def _start_bracket(job: Job, stage: Stage, rows: Sequence[ResultRow]) -> None:
    seeded = [entry for row in rows if row.record.what is What.ENTERED for entry in row.entries]
    entries = stage.competition.entries.in_bulk(seeded)
    set_seeds(stage, [entries[pk] for pk in seeded], by=job.by)
    start_bracket(stage, day=next((row.night for row in rows if row.night), None), by=job.by)
