"""Matches read as plain values, in two queries however many there are.

Model instances with their prefetches cost ten times as much, and a hall of phones asks for
these after every result.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet

from leagues.formats.deciding import fold, game_result
from leagues.models import Match, MatchGame, MatchSide


@dataclass(frozen=True, slots=True)
class ListedEntry:
    id: int
    number: int
    name: str


@dataclass(frozen=True, slots=True)
class ListedSide:
    entries: tuple[ListedEntry, ...]
    state: str
    won: bool
    games_won: int
    points: int

    @property
    def name(self) -> str:
        return " & ".join(entry.name for entry in self.entries)

    @property
    def entry_ids(self) -> tuple[int, ...]:
        return tuple(entry.id for entry in self.entries)

    @property
    def absent(self) -> bool:
        return self.state in (MatchSide.State.FORFEIT, MatchSide.State.WITHDRAWN)


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A game, with one number for each side of its match."""

    id: UUID
    board: int
    number: int
    table: int | None
    points: tuple[int, ...]
    winners: tuple[int, ...]
    sets: tuple[int, ...]
    hands_played: int
    finished: bool
    counted: bool


@dataclass(frozen=True, slots=True)
class ListedMatch:
    id: int
    stage: int
    number: int
    round: int | None
    round_name: str
    night: date
    # The night of its round, which a postponed match keeps.
    scheduled_for: date
    # Teams of four play on two.
    tables: tuple[int, ...]
    status: str
    confirmation: str
    sides: tuple[ListedSide, ...]
    games: tuple[ListedGame, ...]

    @property
    def finished(self) -> bool:
        return self.status == Match.Status.FINISHED

    @property
    def postponed(self) -> bool:
        return self.night != self.scheduled_for

    @property
    def is_bye(self) -> bool:
        return sum(side.state != MatchSide.State.BYE for side in self.sides) < 2

    @property
    def is_contested(self) -> bool:
        """False for a bye, a forfeit or a withdrawal, where nobody sits down."""
        return not self.is_bye and not any(side.absent for side in self.sides)

    @property
    def has_withdrawal(self) -> bool:
        return any(side.state == MatchSide.State.WITHDRAWN for side in self.sides)

    def seats(self, entry_id: int) -> bool:
        return any(entry_id in side.entry_ids for side in self.sides)


def list_matches(matches: QuerySet[Match]) -> list[ListedMatch]:
    """One competition's matches in the order of play: by night, stage, round and number."""
    games: dict[int, list[Any]] = defaultdict(list)
    for game in _game_rows(matches):
        games[game.match_id].append(game)
    by_match = groupby(_side_rows(matches), lambda row: row.match_id)
    return [_match(list(rows), games[match_id]) for match_id, rows in by_match]


def _side_rows(matches: QuerySet[Match]) -> QuerySet[MatchSide, Any]:
    """One row for each entry of each side, and one for a side that has none."""
    night_and_stage = ("match__night__date", "match__stage__number")
    by_round = F("match__round__number").asc(nulls_last=True)
    return (
        MatchSide.objects.filter(match__in=matches)
        .order_by(*night_and_stage, by_round, "match__number", "position", "entries__number")
        .values_list(
            *(*night_and_stage, "match__round__number", "match__number"),
            *("match_id", "match__status", "match__confirmation", "match__table__number"),
            *("match__round__title", "match__round__night__date"),
            "match__stage__tables_per_match",
            *("position", "state", "won", "games_won", "points"),
            *("entries__id", "entries__number", "entries__name"),
            named=True,
        )
    )


def _game_rows(matches: QuerySet[Match]) -> QuerySet[MatchGame, Any]:
    return MatchGame.objects.filter(match__in=matches, detached=False).values_list(
        *("match_id", "game_id", "board", "number", "table__number", "counted"),
        *("game__totals", "game__winners", "game__sets", "game__hands_played", "game__finished"),
        named=True,
    )


def _match(rows: list[Any], games: list[Any]) -> ListedMatch:
    first = rows[0]
    number, table = first.match__round__number, first.match__table__number
    sides = tuple(_side(list(own)) for _, own in groupby(rows, lambda row: row.position))
    return ListedMatch(
        id=first.match_id,
        stage=first.match__stage__number,
        number=first.match__number,
        round=number,
        round_name=first.match__round__title or (f"Round {number}" if number else ""),
        night=first.match__night__date,
        scheduled_for=first.match__round__night__date or first.match__night__date,
        tables=tuple(range(table, table + first.match__stage__tables_per_match)) if table else (),
        status=first.match__status,
        confirmation=first.match__confirmation,
        sides=sides,
        games=tuple(_game(game, len(sides)) for game in games),
    )


def _side(rows: list[Any]) -> ListedSide:
    first = rows[0]
    entries = tuple(
        ListedEntry(row.entries__id, row.entries__number, row.entries__name)
        for row in rows
        if row.entries__id
    )
    return ListedSide(entries, first.state, first.won, first.games_won, first.points)


def _game(row: Any, sides: int) -> ListedGame:
    result = game_result(row.game__totals, row.game__winners, sides)
    return ListedGame(
        id=row.game_id,
        board=row.board,
        number=row.number,
        table=row.table__number,
        points=result.points,
        winners=result.winners,
        sets=fold(row.game__sets, sides),
        hands_played=row.game__hands_played,
        finished=row.game__finished,
        counted=row.counted,
    )
