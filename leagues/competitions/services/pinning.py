"""Keeping someone at one table, and moving scheduled matches between tables."""

from collections import defaultdict
from datetime import date
from itertools import count

from django.db.models import F, Q

from leagues.competitions.queries import first_open_day
from leagues.core.log import log, log_match
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Pins
from leagues.limits import ENTRIES_IN_A_COMPETITION
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.services.matches import UNDER_WAY
from leagues.matches.services.rounds import tables_up_to
from leagues.matches.settled import begun_rounds
from leagues.matches.table_queue import load_queue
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
    with competition_write(stage.competition, reload=entry):
        if table and (last := _last_table(stage)) is not None and table > last:
            raise Refusal(
                f"Nobody will sit at table {table}: this field fills {last} at most. "
                "Choose a table that is in use, and put its card where they need to sit."
            )
        released = entry.pinned_table
        save_fields(entry, pinned_table=table)
        words = f" stays at table {table}." if table else " can sit anywhere again."
        log(stage.competition, by, entry, words)
        if table:  # The newer decision holds.
            in_the_way = stage.matches.filter(Q(sides__entries=entry) | Q(table__number=table))
            in_the_way.update(table_by_hand=False)
        if stage.handler.has_schedule:
            apply_pins(stage, released=released)


def apply_pins(stage: Stage, *, released: int | None = None) -> None:
    """Renumber the tables of the rounds to come. Call it inside `competition_write`.

    A pin holds even at a table that nobody else needs. Whoever is left at a `released` table
    goes to a lower one, if one is free. Of two pins that pull different ways, the first holds.
    A match that was moved by hand stays.
    """
    pins, stride = pins_of(stage), stage.tables_per_match
    if not (pins or released) or stage.handler.queues_for_tables:
        return
    to_come = stage.matches.exclude(round__in=begun_rounds(stage)).exclude(round=None)
    rounds: dict[int | None, list[ListedMatch]] = defaultdict(list)
    for match in list_matches(to_come.filter(night__date__gte=first_open_day(stage))):
        if match.table:
            rounds[match.round].append(match)
    freed = (released - 1) // stride if released else None
    by_hand = set(to_come.filter(table_by_hand=True).values_list("pk", flat=True))
    for matches in rounds.values():
        for match, index in _pinned_tables(matches, pins, freed, by_hand).items():
            if match.table != (number := index * stride + 1):
                seat_at(stage.matches.get(pk=match.id), number)


def _pinned_tables(
    matches: list[ListedMatch], pins: Pins, freed: int | None, by_hand: set[int]
) -> dict[ListedMatch, int]:
    """The index of the table for each of one round's matches."""
    at = {match: ((match.table or 1) - 1) // match.tables_per_match for match in matches}
    playing = {entry: match for match in matches for entry in match.entry_ids}
    held = {at[match] for match in matches if match.id in by_hand}
    for entry, wanted in pins.items():
        if (match := playing.get(entry)) and not held & {at[match], wanted}:
            at |= {other: at[match] for other in matches if at[other] == wanted}
            at[match] = wanted
            held.add(wanted)
    for match in matches:
        if at[match] == freed and freed not in held:
            at[match] = min(set(range(at[match])).difference(at.values()), default=at[match])
    return at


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
            neighbours = Match.objects.filter(pk__in=load_queue(stage.competition_id).called_at)
        elif match.round is None:
            neighbours = neighbours.exclude(status=Match.Status.FINISHED)
        for other in neighbours.filter(table__number=number):
            seat_at(other, before)
        seat_at(match, number)
        save_fields(match, table_by_hand=True)
        log_match(match, by, ": moved.", before=f"Table {before}", after=f"Table {number}")
        stage.handler.after_match_moved(match, by)


def seat_postponed(stage: Stage, moved: Match | None = None) -> None:
    """Give each postponed match a table that no other needs that night. Use in `competition_write`.

    `moved` may be back on its round's night. A pin, or a move made by hand, holds.
    """
    if not stage.handler.has_schedule or stage.handler.queues_for_tables:
        return
    to_play = stage.matches.filter(status__in=UNDER_WAY, table__isnull=False)
    loose = to_play.filter(~Q(night=F("round__night")) | Q(pk=moved and moved.pk))
    movable = loose.filter(table_by_hand=False).exclude(sides__entries__pinned_table__gt=0)
    if not (movers := movable.in_bulk()):
        return
    nights: dict[date, list[ListedMatch]] = defaultdict(list)
    for match in list_matches(to_play.filter(night__in=loose.values("night")), with_games=False):
        nights[match.night].append(match)
    for matches in nights.values():
        at = {match: match.table for match in matches}
        # Of two postponed matches at one table, the one that has just come gives way.
        for match in sorted(matches, key=lambda each: each.id != (moved and moved.pk)):
            if match.id not in movers:
                continue
            taken = {at[other] for other in matches if _may_overlap(match, other)}
            if at[match] in taken:
                free = next(n for n in count(1, stage.tables_per_match) if n not in taken)
                at[match] = free
                seat_at(movers[match.id], free)


def _may_overlap(match: ListedMatch, other: ListedMatch) -> bool:
    """A night's own rounds use the same tables one after another."""
    return match.id != other.id and (
        match.postponed or other.postponed or match.round == other.round
    )


def seat_at(match: Match, number: int) -> None:
    stage = match.stage
    tables = tables_up_to(stage.competition, number + stage.tables_per_match - 1)
    save_fields(match, table=tables[number])
    for board in range(stage.tables_per_match):
        MatchGame.objects.filter(match=match, board=board).update(table=tables[number + board])


def _last_table(stage: Stage) -> int | None:
    in_the_hall = stage.competition.table_count if stage.handler.queues_for_tables else None
    return in_the_hall or stage.handler.last_table()


def _check_table(number: int) -> None:
    if not 1 <= number <= ENTRIES_IN_A_COMPETITION:
        raise Refusal(f"Tables are numbered from 1 to {ENTRIES_IN_A_COMPETITION:,}.")
