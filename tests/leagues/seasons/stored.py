"""Reads a competition's matches straight from their tables, with none of the product's queries."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from leagues.models import MatchGame, MatchSide


class Side(NamedTuple):
    entries: tuple[int, ...]
    state: str
    won: bool
    points: int
    takes: str
    # As the match shows them: the names of the time.
    names: tuple[str, ...]


class Game(NamedTuple):
    pk: int
    board: int
    finished: bool
    totals: tuple[int, ...]
    seats: tuple[str, ...]


class Row(NamedTuple):
    """A match. One of open play has no round."""

    stage: int
    number: int
    round: int | None
    round_day: date | None
    round_status: str | None
    round_opened_on: date | None
    day: date
    table: int | None
    finished: bool
    own_length: int | None
    sides: tuple[Side, ...]
    games: tuple[Game, ...]

    @property
    def entries(self):
        return tuple(entry for side in self.sides for entry in side.entries)

    @property
    def states(self):
        return tuple(side.state for side in self.sides)

    @property
    def is_bye(self):
        return "bye" in self.states

    @property
    def is_walkover(self):
        return "withdrawn" in self.states

    @property
    def is_postponed(self):
        return self.round_day not in (None, self.day)

    @property
    def result(self):
        scores = [game.totals for game in self.games if game.finished]
        return self.finished, [side[:4] for side in self.sides], scores

    @property
    def names(self):
        of_sides = [name for side in self.sides for name in side.names]
        return of_sides + [name for game in self.games if game.finished for name in game.seats]


_OF_MATCH = (
    *("id", "stage__number", "number", "round__number", "round__night__date", "round__status"),
    *("round__opened_on", "night__date", "table__number", "status", "own_games"),
)
_OF_SIDE = ("position", "state", "won", "points", "takes")
_OF_ENTRY = ("entries", "entries__name", "former_roster__entry", "former_roster__name")


def rows_of(competition):
    """By id, in the order of play."""
    games = defaultdict(list)
    links = MatchGame.objects.filter(competition=competition, detached=False)
    for match, pk, board, finished, totals, sides in links.values_list(
        "match", "pk", "board", "game__finished", "game__totals", "game__sides"
    ):
        seats = tuple(name for side in sides for name in side)
        games[match].append(Game(pk, board, finished, tuple(totals), seats))

    seated = defaultdict(lambda: defaultdict(dict))
    order = ("stage__number", "night__date", "round__number", "number")
    for row in (
        MatchSide.objects.filter(match__stage__competition=competition)
        .order_by(*(f"match__{name}" for name in order), "position", "entries__number")
        .values_list(*(f"match__{name}" for name in _OF_MATCH), *_OF_SIDE, *_OF_ENTRY)
    ):
        entry, name, formerly, former_name = row[-4:]
        names = seated[row[:11]][row[11:16]]
        if entry:
            names[entry] = former_name if formerly == entry else name
    return {
        pk: Row(
            *match,
            status == "finished",
            length,
            tuple(Side(tuple(own), *side[1:], tuple(own.values())) for side, own in sides.items()),
            tuple(games[pk]),
        )
        for (pk, *match, status, length), sides in seated.items()
    }
