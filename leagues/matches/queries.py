"""The one loader of matches for reading: plain values, in two queries however many there are.

Model instances with their prefetches cost ten times as much, and a hall of phones asks for
these after every result. Named tuples, because they are the quickest to build.

Standings and advancing a bracket read a whole stage after every result and need few columns, so
each has a narrower query of its own, which takes about half as long.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, time
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, F, QuerySet, TextField, When
from django.db.models.functions import Cast

from leagues.core.night_details import time_and_place
from leagues.formats.deciding import Decide, fold, game_result
from leagues.models import Match, MatchGame, MatchSide
from leagues.ranking.wording import scoreline
from scoring.engine import Reason
from scoring.engine.wording import listed

State = MatchSide.State

ORDER_OF_PLAY = ("night__date", "stage__number", F("round__number").asc(nulls_last=True), "number")


class ListedEntry(NamedTuple):
    id: int
    number: int
    name: str


class ListedSide(NamedTuple):
    position: int
    state: str
    won: bool
    games_won: int
    points: int
    entries: tuple[ListedEntry, ...]

    @property
    def name(self) -> str:
        return " & ".join(entry.name for entry in self.entries)

    @property
    def label(self) -> str:
        """Its name, or why it has none."""
        return self.name or ("Bye" if self.state == State.BYE else "To be decided")

    @property
    def entry_ids(self) -> tuple[int, ...]:
        return tuple([entry.id for entry in self.entries])

    @property
    def absent(self) -> bool:
        return self.state in (State.FORFEIT, State.WITHDRAWN)


class ListedGame(NamedTuple):
    """A game, with one number for each side of its match."""

    id: UUID
    board: int
    number: int
    table: int | None
    date: date
    counted: bool
    last_line: UUID | None
    hands_played: int
    finished: bool
    points: tuple[int, ...]
    winners: tuple[int, ...]
    sets: tuple[int, ...]
    # False if only the winner was recorded. The points are then zeros that mean nothing.
    scored: bool

    @property
    def score(self) -> tuple[int, ...]:
        return self.points if self.scored else ()

    @property
    def score_text(self) -> str:
        return scoreline(self.score)


class ListedMatch(NamedTuple):
    id: int
    stage: int
    number: int
    round: int | None
    round_title: str | None
    round_night: date | None
    night: date
    table: int | None
    tables_per_match: int
    status: str
    confirmation: str
    # Set where it differs from its stage.
    own_games: int | None
    own_decided_by: str
    own_rules_json: str | None  # As text, so that a match can be hashed.
    stage_decided_by: str
    own_starts_at: time | None
    own_place: str
    sides: tuple[ListedSide, ...]
    games: tuple[ListedGame, ...]

    @property
    def round_name(self) -> str:
        return self.round_title or (f"Round {self.round}" if self.round else "")

    @property
    def scheduled_for(self) -> date:
        """The night of its round, which a postponed match keeps."""
        return self.round_night or self.night

    @property
    def tables(self) -> tuple[int, ...]:
        """Teams of four play on two."""
        return tuple(range(self.table, self.table + self.tables_per_match)) if self.table else ()

    @property
    def where(self) -> str:
        return f"Table{'s' * (len(self.tables) > 1)} {listed(self.tables)}" if self.table else ""

    @property
    def place(self) -> str:
        return self.where or f"Match {self.number}"

    @property
    def own_time_and_place(self) -> str:
        """Empty unless it differs from its night."""
        return time_and_place(self.own_starts_at, self.own_place)

    @property
    def title(self) -> str:
        return f"{self.round_name}, {self.place}" if self.round else self.place

    @property
    def versus(self) -> str:
        return " v ".join(side.label for side in self.sides)

    @property
    def entries(self) -> list[ListedEntry]:
        return [entry for side in self.sides for entry in side.entries]

    @property
    def entry_ids(self) -> list[int]:
        return [entry.id for entry in self.entries]

    @property
    def begun_games(self) -> list[ListedGame]:
        return [game for game in self.games if game.finished or game.hands_played]

    @property
    def counts_games(self) -> bool:
        """Whether its result is the games won, and not the points."""
        counted = [game for game in self.games if game.counted]
        by_points = (self.own_decided_by or self.stage_decided_by) == Decide.POINTS
        return len(counted) > 1 and not (by_points and all(game.scored for game in counted))

    @property
    def score(self) -> tuple[int, ...]:
        """The figures that decide it, for each side. Empty if there are none."""
        if self.counts_games:
            return tuple([side.games_won for side in self.sides])
        scored = any(game.counted and game.scored for game in self.games)
        return tuple([side.points for side in self.sides]) if scored else ()

    def score_text(self) -> str:
        """As in "11–7", "2–1 in games" or "no score"."""
        return scoreline(self.score) + " in games" * self.counts_games

    @property
    def playing(self) -> bool:
        return self.status == Match.Status.PLAYING

    @property
    def finished(self) -> bool:
        return self.status == Match.Status.FINISHED

    @property
    def disputed(self) -> bool:
        return self.confirmation == Match.Confirmation.DISPUTED

    @property
    def postponed(self) -> bool:
        return self.night != self.scheduled_for

    @property
    def is_bye(self) -> bool:
        return sum(side.state != State.BYE for side in self.sides) < 2

    @property
    def is_contested(self) -> bool:
        """False for a bye, a forfeit or a withdrawal, where nobody sits down."""
        return not self.is_bye and not any(side.absent for side in self.sides)

    @property
    def has_withdrawal(self) -> bool:
        return any(side.state == State.WITHDRAWN for side in self.sides)

    def partners_of(self, entry_id: int) -> str:
        own = next(side for side in self.sides if entry_id in side.entry_ids)
        return " & ".join(entry.name for entry in own.entries if entry.id != entry_id)

    def opponents_of(self, entry_id: int) -> str:
        """Empty for a round off."""
        others = (side.label for side in self.sides if entry_id not in side.entry_ids)
        return ", ".join(others) if self.is_contested else ""


# Each lists the first fields of its tuple, in order.
_MATCH_COLUMNS = (
    *("match", "match__stage__number", "match__number"),
    *("match__round__number", "match__round__title", "match__round__night__date"),
    *("match__night__date", "match__table__number", "match__stage__tables_per_match"),
    *("match__status", "match__confirmation", "match__own_games", "match__own_decided_by"),
    *(Cast("match__own_rules", TextField()), "match__stage__decided_by"),
    *("match__own_starts_at", "match__own_place"),
)
_SIDE_COLUMNS = ("position", "state", "won", "games_won", "points")
_ENTRY_COLUMNS = ("entries", "entries__number", "entries__name")
_NAME_THEN = Case(
    When(former_roster__entry=F("entries"), then="former_roster__name"), default="entries__name"
)
_GAME_COLUMNS = (
    *("game", "board", "number", "table__number", "date", "counted"),
    *("game__last", "game__hands_played", "game__finished"),
)
_MATCH = itemgetter(slice(len(_MATCH_COLUMNS)))
_SIDE = itemgetter(slice(len(_MATCH_COLUMNS), -len(_ENTRY_COLUMNS)))
_ENTRY = itemgetter(slice(-len(_ENTRY_COLUMNS), None))


def list_matches(
    matches: QuerySet[Match], *, with_games: bool = True, todays_names: bool = False
) -> list[ListedMatch]:
    """One competition's matches in the order of play: by night, stage, round and number.

    Leaving out their games saves a query. Entries have the names that they played under, or
    `todays_names` for a file in which each must have only one.
    """
    games = defaultdict(list)
    if with_games:
        links = MatchGame.objects.filter(match__in=matches, detached=False)
        scores = ("game__totals", "game__winners", "game__sets", "game__reason")
        for match_id, *game in links.values_list("match", *_GAME_COLUMNS, *scores):
            games[match_id].append(game)
    # One row for each entry of each side, and one for a side that has none.
    by_round = F("match__round__number").asc(nulls_last=True)
    in_order = ("match__night__date", "match__stage__number", by_round, "match__number")
    entry_columns = _ENTRY_COLUMNS if todays_names else (*_ENTRY_COLUMNS[:-1], _NAME_THEN)
    rows = (
        MatchSide.objects.filter(match__in=matches)
        .order_by(*in_order, "position", "entries__number")
        .values_list(*_MATCH_COLUMNS, *_SIDE_COLUMNS, *entry_columns)
    )
    return [_match(match, own, games.get(match[0], ())) for match, own in groupby(rows, _MATCH)]


def listed_match(match: Match) -> ListedMatch:
    """The match as it is stored now."""
    [found] = list_matches(Match.objects.filter(pk=match.pk))
    return found


def _match(columns: Any, rows: Iterable[Any], games: Iterable[Any]) -> ListedMatch:
    sides = tuple([_side(side, own) for side, own in groupby(rows, _SIDE)])
    return ListedMatch._make((*columns, sides, tuple([_game(row, len(sides)) for row in games])))


def _side(columns: Any, rows: Iterable[Any]) -> ListedSide:
    entries = tuple([ListedEntry._make(entry) for entry in map(_ENTRY, rows) if entry[0]])
    return ListedSide._make((*columns, entries))


def _game(row: Any, sides: int) -> ListedGame:
    *columns, totals, winners, sets, reason = row
    result = game_result(totals, winners, sides)
    scored = reason != Reason.NO_SCORE
    return ListedGame._make((*columns, result.points, result.winners, fold(sets, sides), scored))
