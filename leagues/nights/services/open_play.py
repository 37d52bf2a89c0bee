"""Open play: opening a night, and starting and cancelling games, at the desk or by a card."""

from collections.abc import Sequence
from datetime import date
from itertools import count

from leagues.competitions.services.attendance import active_entries, check_in, ticks
from leagues.core.log import log, log_match
from leagues.core.tonight import day_name, tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.matches.services import rounds
from leagues.matches.services.matches import start_games
from leagues.matches.services.results import changing_match
from leagues.matches.table_keys import TableKey
from leagues.models import Entry, Match, Night, Stage, Table
from leagues.nights.seated import at_tables, seated_elsewhere
from leagues.nights.services.options import table_shape
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.seating import check_table

Sides = Sequence[Sequence[Entry]]


def set_night_opened(stage: Stage, day: date, *, opened: bool, by: Actor) -> None:
    """Let the cards of free tables start games on that night, or stop them. Games play on."""
    competition = stage.competition
    with competition_write(competition, reload=stage):
        _check_open_play(stage)
        if opened and day < tonights_date(competition.club):
            raise Refusal(f"{day_name(day)} is over. Go to tonight, and open that.")
        night = rounds.night_on(competition, day)
        if opened != (night.opened and not night.finished):
            save_fields(night, opened=opened, finished=False)
            verb = "Let table cards start" if opened else "Stopped table cards from starting"
            log(competition, by, f"{verb} games on {day_name(day)}.")
        if not opened:
            rounds.discard_empty_nights(competition)
        elif not competition.tables.exists():
            filled = len(active_entries(stage)) // table_shape(stage).seats
            rounds.tables_up_to(competition, max(filled, 1))


def start_open_game(stage: Stage, day: date, sides: Sides, *, by: Actor) -> Match:
    """Seat these sides at a free table. Asking again before they have begun changes nothing."""
    competition = stage.competition
    with competition_write(competition, reload=stage):
        _check_sides(stage, sides)
        night = rounds.night_on(competition, day)
        if night.finished:
            save_fields(night, finished=False, opened=False)
        playing = at_tables(night)
        for match in playing.filter(status=Match.Status.READY):
            if _seats(match, sides):
                return match
        taken = set(playing.values_list("table__number", flat=True))
        wanted = [entry.pinned_table for side in sides for entry in side if entry.pinned_table]
        number = next(n for choices in (wanted, count(1)) for n in choices if n not in taken)
        return _start(stage, night, rounds.tables_up_to(competition, number)[number], sides, by)


def start_at_table(stage: Stage, table_key: TableKey, sides: Sides, *, seen: str) -> Match:
    """Start a game with a table's card, in place of one there that has nothing on its sheet.

    `seen` is the `table_state` that the scorer's page showed. If these sides have sat down there
    since, from this phone or another, that game is the answer.
    """
    table, by = table_key.table, Actor(f"The card of {table_key.table}")
    with competition_write(stage.competition, reload=stage):
        if (night := table_key.opened_night()) is None:
            raise Refusal("The night is not open for games now. Ask the organiser.")
        current = at_tables(night).filter(table=table).first()
        if current and _seats(current, sides):
            return current
        if seen != table_state(table_key):
            raise Refusal(f"Nothing was started: {table} has changed since that page was opened.")
        _check_sides(stage, sides)
        ticked = ticks(stage.competition, night.date)
        if away := [entry for side in sides for entry in side if ticked.get(entry.pk) is False]:
            raise Refusal(f"{away[0]} is marked away. Ask the organiser to check them in.")
        if current:
            cancel_open_game(current, by=by)
        return _start(stage, night, table, sides, by)


def table_state(table_key: TableKey) -> str:
    """Changes with the night, and whenever a game at the table is started, begun or finished."""
    place, tonight = table_key.place(), tonights_date(table_key.table.competition.club)
    return f"{tonight} {place.match.pk} {place.match.status}" if place else str(tonight)


def cancel_open_game(match: Match, *, by: Actor, seen: str = "") -> None:
    """Take away a game that was started by mistake and has nothing on its sheet."""
    with changing_match(match, seen):
        if match.stage.handler.has_draw:
            raise Refusal("Only a game of open play can be cancelled.")
        if match.finished or match.games.filter(detached=False, game__hands__isnull=False).exists():
            raise Refusal("That game has begun. Finish it, or reset it and then cancel it.")
        log_match(match, by, ": cancelled.")
        with rounds.games_set_aside(match.stage, Match.objects.filter(pk=match.pk)):
            match.delete()


def give_way(match: Match, by: Actor) -> None:
    """A game that is unfinished again, or moved, leaves its table if that or a player is busy."""
    if match.finished or match.table is None:
        return
    busy = seated_elsewhere(match.night, besides=match)
    shared = at_tables(match.night).filter(table=match.table).exclude(pk=match.pk).exists()
    if shared or any(entry in busy for entry in match.sides.values_list("entries", flat=True)):
        log_match(match, by, f": gave up {match.table}, since another game has begun.")
        save_fields(match, table=None)


def _start(stage: Stage, night: Night, table: Table, sides: Sides, by: Actor) -> Match:
    players, busy = [entry for side in sides for entry in side], seated_elsewhere(night)
    for entry in players:
        if entry.pk in busy:
            raise Refusal(
                f"{entry} is playing at table {busy[entry.pk]}. "
                "Choose someone else, or finish that game first."
            )
    match = Match(night=night, table=table)
    rounds.add_matches(stage, [(match, tuple(tuple(e.pk for e in side) for side in sides))])
    start_games(match)
    check_in(stage.competition, night.date, [entry.pk for entry in players])
    log_match(match, by, ": started.")
    return match


def _seats(match: Match, sides: Sides) -> bool:
    """Whether the match has these sides, in any order."""
    seated = {frozenset(side.entries.all()) for side in match.sides.prefetch_related("entries")}
    return seated == set(map(frozenset, sides))


def _check_open_play(stage: Stage) -> None:
    if stage.handler.has_draw or stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} is not open play under way, so it takes no extra games.")


def _check_sides(stage: Stage, sides: Sides) -> None:
    _check_open_play(stage)
    players, listed = [entry for side in sides for entry in side], active_entries(stage)
    for entry in players:
        if entry.pk not in listed:
            raise Refusal(f"{entry} is not playing in {stage.competition}.")
        if players.count(entry) > 1:
            raise Refusal(f"{entry} is chosen twice. Give each seat a different player.")
    check_table(stage.rule_set, list(map(len, sides)))
