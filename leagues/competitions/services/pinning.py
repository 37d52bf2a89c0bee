"""Keeping someone at one table, and moving scheduled matches between tables."""

from collections import defaultdict

from leagues.competitions.queries import first_untouched_round
from leagues.core.log import log, log_match
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Draw, Pins, Side
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.matches.services.rounds import tables_up_to
from leagues.models import Entry, Match, MatchGame, Stage
from scoring.actors import Actor
from scoring.engine import Refusal


def pins_of(stage: Stage) -> Pins:
    """By entry id, the index in `Draw.tables` of its pinned table."""
    pinned = stage.competition.entries.exclude(pinned_table=None).values_list("pk", "pinned_table")
    return {entry: (table - 1) // stage.tables_per_match for entry, table in pinned if table}


def pin(stage: Stage, entry: Entry, table: int | None, *, by: Actor) -> None:
    """Seat the entry at `table` in every draw from now on. None lets them move again."""
    if table is not None:
        _check_table(table)
    with competition_write(stage.competition):
        save_fields(entry, pinned_table=table)
        words = f" stays at table {table}." if table else " can sit anywhere again."
        log(stage.competition, by, entry, words)
        if stage.handler.has_schedule:
            apply_pins(stage)


def apply_pins(stage: Stage) -> None:
    """Renumber the tables of the rounds to come. Call it inside `competition_write`."""
    pins = pins_of(stage)
    if not pins:
        return
    to_come = stage.matches.filter(round__number__gte=first_untouched_round(stage))
    rounds: dict[int | None, dict[Side, Match]] = defaultdict(dict)
    seated = to_come.exclude(table=None).select_related("table").order_by("table__number", "pk")
    for match in seated.prefetch_related("sides__entries"):
        entries = tuple(entry.pk for side in match.sides.all() for entry in side.entries.all())
        rounds[match.round_id][entries] = match
    for matches in rounds.values():
        tables = [match.table for match in matches.values()]
        moved = Draw(tuple((entries,) for entries in matches)).tables_moved(pins)
        for (entries,), table in zip(moved.tables, tables, strict=True):
            if table and matches[entries].table != table:
                _seat_at(matches[entries], table.number)


def move_to_table(match: Match, number: int, *, by: Actor) -> None:
    """Whoever had that table in the same round takes this match's old one."""
    _check_table(number)
    stage = match.stage
    with competition_write(stage.competition, reload=match):
        number -= (number - 1) % stage.tables_per_match
        if match.table is None:
            raise Refusal(f"{match} has no table to move from.")
        before = match.table.number
        neighbours = stage.matches.filter(round=match.round, night=match.night)
        if stage.handler.queues_for_tables:
            neighbours = stage.matches.all()
        elif match.round is None:
            neighbours = neighbours.exclude(status=Match.Status.FINISHED)
        for other in neighbours.filter(table__number=number):
            _seat_at(other, before)
        _seat_at(match, number)
        log_match(match, by, ": moved.", before=f"Table {before}", after=f"Table {number}")


def _seat_at(match: Match, number: int) -> None:
    stage = match.stage
    tables = tables_up_to(stage.competition, number + stage.tables_per_match - 1)
    save_fields(match, table=tables[number])
    for board in range(stage.tables_per_match):
        MatchGame.objects.filter(match=match, board=board).update(table=tables[number + board])


def _check_table(number: int) -> None:
    if not 1 <= number <= ENTRIES_IN_A_COMPETITION:
        raise Refusal(f"Tables are numbered from 1 to {ENTRIES_IN_A_COMPETITION:,}.")
