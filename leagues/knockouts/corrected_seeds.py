"""Notices when the table that a bracket was seeded from has changed since it started."""

from leagues.core.writes import save_fields
from leagues.knockouts import queries
from leagues.models import Entry, Stage

# In the knockout's options: the entry numbers, top seed first, that the table gave.
_SEEDED_FROM = "seeded_from"


def seeds_by_table(stage: Stage) -> list[Entry]:
    if (earlier := queries.earlier_stage(stage)) is None:
        return []
    entries = stage.competition.entries.in_bulk()
    seeded = queries.qualifiers_from(stage, earlier).seeded
    return [entries[entry] for entry in seeded]


def remember_table(stage: Stage) -> None:
    """Call it inside `competition_write`."""
    numbers = [entry.number for entry in seeds_by_table(stage)]
    save_fields(stage, options=stage.options | {_SEEDED_FROM: numbers})


def corrected_seeds(stage: Stage) -> list[Entry]:
    """The seeds that the table gives now, if they are neither those it gave nor those in use."""
    then = stage.options.get(_SEEDED_FROM)
    if not then or stage.status != Stage.Status.RUNNING:
        return []
    now = seeds_by_table(stage)
    return [] if [entry.number for entry in now] == then or now == queries.field_of(stage) else now
