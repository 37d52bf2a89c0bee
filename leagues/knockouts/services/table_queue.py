"""A knockout's ready matches take free tables in order, and queue when there are none."""

from collections.abc import Collection

from leagues.knockouts.queries.bracket_state import BracketState, is_paused, settings_of
from leagues.matches.services.rounds import tables_up_to
from leagues.models import Match, MatchGame, Stage


def table_numbers(stage: Stage, entrants: int) -> range:
    """The first table of each match that can be played at once. Teams take two tables."""
    stride = stage.tables_per_match
    count = settings_of(stage).tables or entrants // 2 * stride
    return range(1, max(count - stride, 0) + 2, stride)


def call_to_tables(state: BracketState, refilled: Collection[int]) -> None:
    """Free the tables of settled matches and fill them. Call it inside `competition_write`.

    The `refilled` matches have been given new sides, and lost any table, since `state` was read.
    """
    stage = state.stage
    unchanged = {number: match for number, match in state.matches.items() if number not in refilled}
    settled = [
        match.pk
        for match in unchanged.values()
        if state.is_final(match)
        and (match.table or match.confirmation != Match.Confirmation.CONFIRMED)
    ]
    stage.matches.filter(pk__in=settled).update(
        table=None, confirmation=Match.Confirmation.CONFIRMED
    )
    if is_paused(stage):
        return

    ready = state.progress.ready
    busy = {unchanged[number].table for number in ready if number in unchanged}
    free = [number for number in table_numbers(stage, len(state.seeded)) if number not in busy]
    queue = [
        number
        for number in ready
        if number in refilled
        or not (unchanged[number].table or unchanged[number].status == Match.Status.FINISHED)
    ]
    if free and queue:
        _seat(state, _choose_tables(state, queue, free))


def _choose_tables(state: BracketState, queue: list[int], free: list[int]) -> dict[int, int]:
    """Someone pinned to a table waits for it, and the others take it last."""
    in_use = table_numbers(state.stage, len(state.seeded))
    pinned = state.stage.competition.entries.filter(pinned_table__in=in_use)
    pins = dict(pinned.values_list("pk", "pinned_table"))
    meetings = state.progress.numbered
    free = sorted(free, key=set(pins.values()).__contains__)
    chosen = {}
    for number in queue:
        wanted = [pins[entrant] for entrant in meetings[number].entrants if entrant in pins]
        if table := next((table for table in free if not wanted or table in wanted), None):
            free.remove(table)
            chosen[number] = table
    return chosen


def _seat(state: BracketState, chosen: dict[int, int]) -> None:
    if not chosen:
        return
    stage = state.stage
    tables = tables_up_to(stage.competition, max(chosen.values()) + stage.tables_per_match - 1)
    at = {state.matches[number].pk: table for number, table in chosen.items()}
    Match.objects.bulk_update([Match(pk=pk, table=tables[at[pk]]) for pk in at], ["table"])
    # The desk may have opened a game while its match was still in the queue.
    for link in MatchGame.objects.filter(match__in=at, detached=False, counted=False):
        assert link.match_id is not None
        link.table = tables[at[link.match_id] + link.board]
        link.save(update_fields=["table"])
