"""Importing results: who each row names, which stage it is for, and whether it is new."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pydantic import ValidationError

from leagues.competitions.services.stages import current_stage
from leagues.core.names import clean_name, name_key
from leagues.files.reading.headings import words
from leagues.files.reading.name_matching import MatchedSide
from leagues.files.reading.records import BadRow, ResultRecord, SetUp, What
from leagues.files.services.job import IMPORTED_BEFORE, Job, fingerprint
from leagues.files.services.judging import ResultRow, describe
from leagues.files.services.matching import import_matches
from leagues.files.services.non_match_rows import import_non_match_rows
from leagues.files.services.report import Effect
from leagues.knockouts.queries import KnockoutSettings
from leagues.knockouts.services import set_seeds, start_bracket
from leagues.models import Competition, Match, Round, Stage, StageEntry
from scoring.engine import Refusal, resolve_rules

MOST_PARTS = 20


def import_results(job: Job, competition: Competition, *, blank: bool) -> None:
    records = job.report.reading.contents.results
    stages = _stages(job, competition, records, blank=blank)
    job.names.detect_joined_names(side.name for record in records for side in record.sides)
    if job.decides_kind and not job.names.ranks_players:
        job.names.ranks_players = _played_alone(job, records)
    rows: defaultdict[Stage, list[ResultRow]] = defaultdict(list)
    met: Counter[str] = Counter()
    for record in records:
        mark = _fingerprint(job, record)
        met[mark] += 1
        imported = job.journal.earlier[mark]
        if met[mark] <= imported:
            text = describe(record, record.sides, record.night)
            job.add_line(record.row, Effect.ALREADY, text, IMPORTED_BEFORE)
            continue
        try:
            if record.part not in stages:
                raise BadRow(f"{competition} has no part called “{record.part}”.")
            matched = _match_sides(job, record)
        except BadRow as why:
            text = describe(record, record.sides, record.night)
            job.add_line(record.row, Effect.PROBLEM, text, str(why))
            continue
        night = record.night or job.choices.night
        repeats = imported if met[mark] == imported + 1 else 0
        rows[stages[record.part]].append(ResultRow(record, matched, mark, night, repeats))
    job.save_people()
    for stage in sorted(rows, key=lambda stage: stage.number):
        stage.refresh_from_db()
        matches = [row for row in rows[stage] if row.record.what.is_match]
        _place(job, stage, rows[stage])
        rebuilds_bracket = blank and stage.handler.is_bracket and bool(matches)
        if rebuilds_bracket:
            _start_bracket(job, stage, rows[stage])
        import_matches(job, stage, matches)
        import_non_match_rows(job, stage, [r for r in rows[stage] if not r.record.what.is_match])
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
            settings = _stage_settings(set_up) | ({"name": clean_name(part)} if part else {})
            if number == 1:
                stages[part] = competition.stages.get()
                job.journal.set(stages[part], **settings)
            else:
                open_play = {"number": number, "format": Stage.Format.OPEN, "name": "Games"}
                stages[part] = competition.stages.create(**open_play | settings)
                job.journal.add(Stage, [stages[part].pk])
        if job.decides_kind and not job.names.ranks_players:
            job.journal.set(competition, entry_kind=set_up.entry_kind)
            job.names.ranks_players = set_up.entry_kind == Competition.EntryKind.PLAYER.value
            job.decides_kind = False
        job.report.note(f"{competition} takes its rules and its ranking from the file.")
        return stages
    named = {name_key(stage.name): stage for stage in competition.stages.all()}
    parts = {record.part for record in records}
    stages = {part: named[name_key(part)] for part in parts if name_key(part) in named}
    usual = current_stage(competition)
    return {"": usual, **(dict.fromkeys(parts, usual) if len(parts) == 1 else {}), **stages}


def _stage_settings(set_up: SetUp) -> dict[str, object]:
    settings = set_up.model_dump(mode="json", exclude={"entry_kind", "knockout", "double"})
    if set_up.knockout is not None:
        try:
            knockout = KnockoutSettings.model_validate(set_up.knockout)
        except ValidationError:
            damaged = "The knockout's “Pitchleague data” is damaged. Export it again."
            raise Refusal(damaged) from None
        single, double = Stage.Format.SINGLE_ELIMINATION, Stage.Format.DOUBLE_ELIMINATION
        settings["format"] = (double if set_up.double else single).value
        settings["options"] = {"knockout": knockout.model_dump(mode="json")}
    rules, name = resolve_rules(set_up.rules).as_json(), clean_name(set_up.rules_name)
    return settings | {"rules": rules, "rules_name": name, "preset": ""}


def _played_alone(job: Job, records: Sequence[ResultRecord]) -> bool:
    """Whether every side is one player, and not a team known by its name."""
    sides = {side for record in records for side in record.sides}
    names = {side.name or side.players[0] for side in sides}
    if any(len(side.players) > (not side.name) for side in sides):
        return False
    if any(map(job.names.players_in, names)):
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
        or all(map(job.names.person.has, names))
    )


def _match_sides(job: Job, record: ResultRecord) -> tuple[MatchedSide, ...]:
    matched = tuple(map(job.names.side, record.sides))
    entrants = [entrant for side in matched for entrant in side.entrants]
    if len(set(entrants)) < len(entrants):
        twice = next(entrant for entrant in entrants if entrants.count(entrant) > 1)
        raise BadRow(f"{twice} is named twice.")
    for entrant in entrants:
        if why := job.entry_problem(entrant):
            raise BadRow(why)
    return matched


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
    job.add_to_stage(stage, new)


def _start_bracket(job: Job, stage: Stage, rows: Sequence[ResultRow]) -> None:
    seeded = [entry for row in rows if row.record.what is What.ENTERED for entry in row.entries]
    entries = stage.competition.entries.in_bulk(seeded)
    set_seeds(stage, [entries[pk] for pk in seeded], by=job.by)
    start_bracket(stage, day=next((row.night for row in rows if row.night), None), by=job.by)
