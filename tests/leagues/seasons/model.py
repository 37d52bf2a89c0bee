"""What a season should be, kept from the organiser's actions alone. It uses no service or query."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations
from typing import NamedTuple

from leagues.models import MatchSide


class Row(NamedTuple):
    """A match as it is stored. A bye has one side."""

    round: int
    round_day: date
    closed: bool
    day: date
    table: int | None
    finished: bool
    entries: tuple[int, ...]
    states: tuple[str, ...]
    points: tuple[int, ...]

    @property
    def result(self):
        return self.round, self.finished, self.entries, self.states, self.points

    @property
    def is_walkover(self):
        return "withdrawn" in self.states


def rows_of(stage):
    """By id, in the order of play."""
    sides = MatchSide.objects.filter(match__stage=stage).exclude(entries=None)
    columns = ("round__number", "round__night__date", "round__status", "night__date")
    columns = [f"match__{name}" for name in ("id", *columns, "table__number", "status")]
    found = defaultdict(list)
    for row in sides.order_by("match__night__date", "match__number", "position").values_list(
        *columns, "entries", "state", "points"
    ):
        found[row[:-3]].append(row[-3:])
    return {
        pk: Row(
            number, due, state == "closed", day, table, end == "finished", *zip(*own, strict=True)
        )
        for (pk, number, due, state, day, table, end), own in found.items()
    }


@dataclass
class Model:
    today: date
    cycles: int
    games_to_win: int
    skipped: set = field(default_factory=set)
    called_off: set = field(default_factory=set)
    finished: set = field(default_factory=set)
    # Each entry, and the one that first had its place.
    places: dict = field(default_factory=dict)
    gone: set = field(default_factory=set)
    replaced: set = field(default_factory=set)
    interrupted: set = field(default_factory=set)
    # Places that were empty when the season was drawn whole.
    left_out: set = field(default_factory=set)
    # By match: the winning side of each game, and the side that forfeited.
    games: dict = field(default_factory=dict)
    forfeits: dict = field(default_factory=dict)

    @property
    def active(self):
        return [entry for entry in self.places if entry not in self.gone]

    def is_over(self, day):
        return day < self.today or day in self.finished

    def may_use(self, day):
        return not self.is_over(day) and day not in self.skipped | self.called_off

    def begun_rounds(self, rows):
        return {row.round for pk, row in rows.items() if row.closed or pk in self.games}

    def settled(self, rows):
        begun = self.begun_rounds(rows)
        unopposed = {pk for pk, row in rows.items() if row.is_walkover or len(row.entries) == 1}
        return {*self.games, *self.forfeits, *(pk for pk in unopposed if rows[pk].round in begun)}

    @property
    def drawn(self):
        """The places in the schedule."""
        return set(self.places.values()) - self.left_out

    def meetings(self):
        return dict.fromkeys(map(frozenset, combinations(self.drawn, 2)), self.cycles)

    def table(self, rows):
        """Each entry's matches won and lost, and its games."""
        table, begun = {entry: Counter() for entry in self.places}, self.begun_rounds(rows)
        for pk, row in rows.items():
            for side, entry in enumerate(row.entries if len(row.entries) == 2 else ()):
                games = self.games.get(pk, [])
                won, lost = (games.count(who) == self.games_to_win for who in (side, 1 - side))
                if pk in self.forfeits:
                    won, lost = self.forfeits[pk] != side, self.forfeits[pk] == side
                elif row.is_walkover:
                    won = row.round in begun and row.states[side] == "present"
                table[entry].update(won=won, lost=lost, games=len(games))
        return {entry: (own["won"], own["lost"], own["games"]) for entry, own in table.items()}
