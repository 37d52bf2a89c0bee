"""A stage's standings: from its snapshot if that is current, and otherwise from its results."""

from contextlib import suppress
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from pydantic import TypeAdapter, ValidationError

from leagues.models import Competition, Stage, StandingsSnapshot
from leagues.ranking.results import Results
from leagues.ranking.settings import Measure
from leagues.ranking.standings import Row, standings
from leagues.ranking.wording import explain_tie
from leagues.services.figures.stage_record import StageRecord, load_record


@dataclass(frozen=True)
class Standings:
    measure: Measure
    # By division, and best first within it.
    rows: tuple[Row, ...]
    # The rounds that have begun.
    rounds: tuple[int, ...]
    names: dict[int, str]
    numbers: dict[int, int]
    replacements: dict[int, str]

    def explain(self, row: Row) -> str:
        return explain_tie(row, self.measure, self.names)


SNAPSHOT = TypeAdapter(Standings)


def standings_for(stage: Stage) -> Standings:
    """The standings as they are now. It writes nothing, so a reader never waits for a lock."""
    current = StandingsSnapshot.objects.filter(
        stage=stage, version=F("stage__competition__version")
    )
    for data in current.values_list("data", flat=True):
        # An earlier release may have stored another shape.
        with suppress(ValidationError):
            return SNAPSHOT.validate_python(data)
    return compute_standings(stage, load_record(stage))


def compute_standings(stage: Stage, record: StageRecord, part: Results | None = None) -> Standings:
    """Rank the whole record, or a part of its results such as one half of the season."""
    settings = stage.ranking_settings
    results = part or record.results
    return Standings(
        measure=settings.measure,
        rows=standings(results, settings),
        rounds=tuple(turn.number for turn in record.results.begun_rounds()),
        names=record.names,
        numbers=record.numbers,
        replacements=record.replacements,
    )


def table_stage(competition: Competition) -> Stage | None:
    """The latest stage under way, or else the first, that is ranked in a table, not a bracket."""
    stages = [stage for stage in competition.stages.all() if not stage.is_bracket]
    begun = [stage for stage in stages if stage.status != Stage.Status.PLANNED]
    return begun[-1] if begun else next(iter(stages), None)


def refresh_snapshots(competition_id: int) -> None:
    """Bring the competition's snapshots up to its version."""
    # The version comes in the same query as the stage, and so before the results. If a change
    # commits while they are being read, the snapshot is already behind and nobody will use it.
    for stage in _behind().filter(competition_id=competition_id).select_related("competition"):
        table = compute_standings(stage, load_record(stage))
        store_snapshot(stage, stage.competition.version, table)


def store_snapshot(stage: Stage, version: int, table: Standings) -> None:
    """Keep the standings of this version, unless those of a later one are there already."""
    fields = {"version": version, "data": SNAPSHOT.dump_python(table, mode="json")}
    if StandingsSnapshot.objects.filter(stage=stage, version__lte=version).update(**fields):
        return
    # Another worker got there first, or the stage has just been deleted. The sweep mends the rest.
    with suppress(IntegrityError), transaction.atomic():
        StandingsSnapshot.objects.create(stage=stage, **fields)


def competitions_behind() -> list[int]:
    return sorted(set(_behind().values_list("competition_id", flat=True)))


def _behind() -> QuerySet[Stage]:
    """A bracket is ranked by who beat whom, so it keeps no table."""
    brackets = (Stage.Format.SINGLE_ELIMINATION, Stage.Format.DOUBLE_ELIMINATION)
    tables = Stage.objects.exclude(format__in=brackets)
    return tables.exclude(snapshot__version=F("competition__version"))
