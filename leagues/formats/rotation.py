"""Rotation: a new partner every round, for any head count.

This chooses who sits out and who partners whom. `opponents.py` then evens out who meets whom.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import gcd
from random import Random

from leagues.formats.draw import TWO_PAIRS, Draw, History, Pins, Seating, Shape, Side, Spare
from leagues.formats.matching import cheapest_matching
from leagues.formats.opponents import spread_opponents
from leagues.formats.round_robin import round_robin
from scoring.engine import Refusal

MAX_PLAYERS = 200
MAX_ROUNDS = 200
_STEPS_A_SEAT = 400
_RIVALS_TRIED = 16

# The matching's weights, most important first: fair sit-outs, new partners, fair turns at
# an odd table, a seat for whoever has played least. Chance settles the rest.
_OUT, _PARTNERED, _ALONE, _GAME, _CHANCE = 10**13, 10**10, 10**7, 10**3, 4

# In a perfect (whist) chart everyone partners everyone once and opposes everyone twice.
# This is the first round of each, by head count. "a b c d" is a and b against c and d.
_FIRST_ROUNDS = {
    4: "3 0 1 2",
    5: "1 4 2 3",
    8: "3 6 1 0, 5 7 4 2",
    9: "1 2 3 6, 4 8 5 7",
    12: "10 3 4 6, 8 7 1 9, 5 0 2 11",
    13: "8 5 12 1, 3 10 2 11, 4 9 6 7",
    16: "2 1 11 13, 6 15 7 14, 9 5 3 8, 0 12 4 10",
    17: "1 2 14 8, 5 9 10 12, 3 13 16 11, 7 4 15 6",
    20: "3 10 7 5, 17 16 8 2, 14 4 15 11, 6 9 19 0, 13 18 12 1",
    21: "14 13 2 19, 1 7 4 15, 16 18 20 6, 8 17 9 12, 11 3 5 10",
    24: "8 13 1 18, 5 19 9 11, 3 2 10 22, 4 17 6 23, 15 7 12 16, 0 20 21 14",
    25: "19 12 11 8, 1 21 15 3, 22 18 17 2, 6 14 24 23, 5 7 9 20, 16 10 4 13",
    28: "11 3 9 7, 16 13 26 27, 17 18 20 0, 24 8 2 23, 19 4 22 12, 6 15 1 14, 5 10 21 25",
    29: "14 15 1 28, 13 16 8 21, 12 17 5 24, 11 18 7 22, 10 19 9 20, 6 23 3 26, 4 25 2 27",
    32: "22 12 14 29, 16 25 20 19, 11 0 26 30, 24 6 4 28, 9 7 21 15, 5 8 18 23, 2 10 1 13, "
    "3 17 31 27",
    33: "18 21 32 28, 24 12 15 4, 11 9 16 26, 5 19 1 2, 3 8 7 13, 6 23 17 25, 29 14 27 20, "
    "30 10 31 22",
    36: "12 22 30 6, 14 21 9 27, 2 4 23 24, 13 34 1 17, 10 5 0 3, 29 33 18 26, 15 28 19 25, "
    "11 31 32 20, 7 16 8 35",
    37: "18 19 1 36, 17 20 6 31, 16 21 11 26, 15 22 13 24, 14 23 10 27, 12 25 4 33, "
    "9 28 3 34, 8 29 7 30, 5 32 2 35",
    40: "39 0 13 26, 19 20 1 38, 18 21 6 33, 17 22 11 28, 16 23 14 25, 15 24 10 29, "
    "12 27 4 35, 9 30 8 31, 7 32 3 36, 5 34 2 37",
    41: "20 21 1 40, 19 22 4 37, 18 23 10 31, 17 24 13 28, 16 25 11 30, 15 26 14 27, "
    "12 29 5 36, 9 32 7 34, 8 33 2 39, 6 35 3 38",
}


@dataclass(frozen=True, slots=True)
class Rotation:
    """How a rotation is drawn. The same settings, players and past give the same rounds.

    `steps` bounds the search for even opponents by work and not by time, so that a faster
    machine gives the same draw. With no `seed`, a perfect chart comes out in its usual order.
    """

    seed: int | None = None
    shape: Shape = TWO_PAIRS
    spare: Spare = Spare.SIT_OUT
    pins: Pins = field(default_factory=dict)
    steps: int = 80_000

    def draw(
        self, players: Sequence[int], rounds: int, played: Sequence[Draw] = ()
    ) -> tuple[Draw, ...]:
        """The `rounds` that follow those `played`, which may have had other people in them."""
        if len(players) > MAX_PLAYERS:
            raise Refusal(f"A rotation takes up to {MAX_PLAYERS} players, not {len(players)}.")
        if not 1 <= rounds <= MAX_ROUNDS:
            raise Refusal(f"Ask for 1 to {MAX_ROUNDS} rounds, not {rounds}.")
        if played and all(set(draw.entrants) == set(players) for draw in played):
            # A night drawn one round at a time keeps to the chart that it started on.
            whole = self._plan(players, len(played) + rounds, ())
            if list(map(_meetings, whole[: len(played)])) == list(map(_meetings, played)):
                return whole[len(played) :]
        return self._plan(players, rounds, played)

    def _plan(
        self, players: Sequence[int], rounds: int, played: Sequence[Draw]
    ) -> tuple[Draw, ...]:
        chance = Random(self.seed or 0)
        order = sorted(players)
        if self.seed is not None:
            chance.shuffle(order)
        tables = self.shape.tables_for(len(order), self.spare)
        exact = not played and set(tables) == {TWO_PAIRS}
        if exact and len(order) in _FIRST_ROUNDS:
            chart = _perfect_chart(order)
            plan = [chart[turn % len(chart)].tables_moved(self.pins) for turn in range(rounds)]
            if rounds >= len(chart) and plan == [draw.players_moved(self.pins) for draw in plan]:
                return tuple(plan)
        else:
            plan = _best_attempt(order, tables, rounds, played, exact, chance)
        return spread_opponents(
            [draw.tables_moved(self.pins).players_moved(self.pins) for draw in plan],
            played=played,
            fixed=self.pins,
            steps=min(self.steps, _STEPS_A_SEAT * len(order) * rounds),
            chance=chance,
        )


def full_length(players: int) -> int:
    """The rounds in a full chart: enough to partner everyone, or nearly, with equal sit-outs."""
    return players if players % 4 else players - 1


def _best_attempt(
    players: Sequence[int],
    tables: Sequence[Shape],
    rounds: int,
    played: Sequence[Draw],
    exact: bool,
    chance: Random,
) -> list[Draw]:
    """Draw round by round. In a small field that can run out of new partners, so try again."""
    planned = _unrepeated_pairs(players) if exact else []
    attempts = []
    for _ in range(min(40, 1 + 40_000 // (len(players) ** 2 * (rounds + len(played))))):
        history, plan = History(played), []
        before = history.repeated_partners
        for turn in range(rounds):
            known = turn < len(planned)
            sides = planned[turn] if known else _next_sides(players, tables, history, chance)
            out = tuple(sorted(set(players).difference(*sides)))
            plan.append(Draw(_seat(sides, tables, history, chance), out))
            history.add(plan[-1])
        if history.repeated_partners == before:
            return plan
        attempts.append((history.repeated_partners, plan))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _seat(
    sides: Sequence[Side], tables: Sequence[Shape], history: History, chance: Random
) -> tuple[Seating, ...]:
    """Fill each table with sides that have met little: a good start for the search."""

    def met(side: Side, table: Seating) -> int:
        return sum(history.opponents[a][b] for rival in table for a in rival for b in side)

    shuffled = chance.sample(sides, len(sides))
    waiting = {size: [side for side in shuffled if len(side) == size] for size in (1, 2)}
    seatings = []
    for shape in tables:
        queue = waiting[shape.side_size]
        table: Seating = (queue.pop(),)
        while len(table) < shape.sides:
            table += (min((met(side, table), side) for side in queue[:_RIVALS_TRIED])[1],)
            queue.remove(table[-1])
        seatings.append(table)
    return tuple(seatings)


def _meetings(draw: Draw) -> set[frozenset[frozenset[int]]]:
    return {frozenset(map(frozenset, table)) for table in draw.tables}


def _unrepeated_pairs(players: Sequence[int]) -> list[list[Side]]:
    """Rounds of pairs for tables of four in which no pair repeats and all sit out in turn.

    This is exact where a search would run into dead ends: it gives n - 1 or n rounds.
    """
    count = len(players)
    if count % 4 < 2:
        return [[a + b for a, b in draw.tables] for draw in round_robin(players)]
    # Stand everyone in a ring. A round pairs the places that add up to one sum, and drops one
    # more pair, of near neighbours, when the pairs would not fill whole tables.
    if count % 2:
        laps = gcd(3, count)
        centres = [3 * turn + turn * laps // count for turn in range(count)]
        rounds = [(2 * centre, centre + 1) for centre in centres]
    else:
        rounds = [(2 * place + 1, place) for place in range(0, count, 2)]
        rounds += [(2 * place, place) for place in range(count // 2)]
    return [
        [
            (players[place], players[mate])
            for place in range(count)
            if place < (mate := (total - place) % count) and dropped % count not in (place, mate)
        ]
        for total, dropped in rounds
    ]


def _next_sides(
    players: Sequence[int], tables: Sequence[Shape], history: History, chance: Random
) -> list[Side]:
    """The best sides for one more round. Whoever is in none of them sits out."""
    alone = sum(shape.seats for shape in tables if not shape.paired)
    out = len(players) - sum(shape.seats for shape in tables)
    if alone + out == len(players):
        queue = sorted(players, key=lambda player: _cost_of_sitting_out(player, history, chance))
        return [(player,) for player in queue[out:]]

    # Each lone seat and each sit-out is a node too, so one matching decides it all.
    count = len(players)
    edges = [
        (a, b, history.partners[players[a]][players[b]] * _PARTNERED + chance.getrandbits(_CHANCE))
        for a, b in combinations(range(count), 2)
    ]
    for at, player in enumerate(players):
        edges += [(at, count + seat, history.alone[player] * _ALONE) for seat in range(alone)]
        sitting_out = _cost_of_sitting_out(player, history, chance)
        edges += [(at, count + alone + place, sitting_out) for place in range(out)]
    return [
        (players[a], players[b]) if b < count else (players[a],)
        for a, b in cheapest_matching(edges)
        if b < count + alone
    ]


def _cost_of_sitting_out(player: int, history: History, chance: Random) -> int:
    return history.out[player] * _OUT - history.games[player] * _GAME + chance.getrandbits(_CHANCE)


def _perfect_chart(players: Sequence[int]) -> tuple[Draw, ...]:
    """The whole chart for a head count in `_FIRST_ROUNDS`."""
    count = len(players)
    first = [[int(seat) for seat in table.split()] for table in _FIRST_ROUNDS[count].split(",")]
    rounds = []
    for turn in range(count - 1 + count % 2):
        tables = [[players[_seat_in_round(seat, turn, count)] for seat in table] for table in first]
        out = (players[turn],) if count % 2 else ()
        rounds.append(Draw(tuple(((a, b), (c, d)) for a, b, c, d in tables), out))
    return tuple(rounds)


def _seat_in_round(seat: int, turn: int, count: int) -> int:
    if count == 9:  # Nine has no cyclic chart: its seats move on a 3 by 3 grid.
        return (seat // 3 + turn // 3) % 3 * 3 + (seat + turn) % 3
    if count % 2:
        return (seat + turn) % count
    return seat if seat == count - 1 else (seat + turn) % (count - 1)
