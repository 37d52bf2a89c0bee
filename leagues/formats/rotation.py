"""Rotation: a new partner every round, for any head count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from leagues.formats.draw import Draw, Seating, Side
from leagues.formats.history import History
from leagues.formats.layout import TWO_PAIRS, Shape, Spare, lay_out
from leagues.formats.opponents import spread_opponents
from leagues.formats.partners import fresh_pairs, next_sides
from leagues.formats.pins import Pins, move_players, move_tables
from leagues.formats.whist import PERFECT_COUNTS, perfect_chart
from scoring.engine import Refusal

MAX_PLAYERS = 200
MAX_ROUNDS = 200
_STEPS_A_SEAT = 400
_RIVALS_TRIED = 16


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
        tables = lay_out(len(order), self.shape, self.spare)
        exact = not played and set(tables) == {TWO_PAIRS}
        if exact and len(order) in PERFECT_COUNTS:
            chart = perfect_chart(order)
            plan = [move_tables(chart[turn % len(chart)], self.pins) for turn in range(rounds)]
            if rounds >= len(chart) and plan == [move_players(draw, self.pins) for draw in plan]:
                return tuple(plan)
        else:
            plan = _best_attempt(order, tables, rounds, played, exact, chance)
        return spread_opponents(
            [move_players(move_tables(draw, self.pins), self.pins) for draw in plan],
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
    planned = fresh_pairs(players) if exact else []
    attempts = []
    for _ in range(min(40, 1 + 40_000 // (len(players) ** 2 * (rounds + len(played))))):
        history, plan = History(played), []
        before = history.repeated_partners
        for turn in range(rounds):
            known = turn < len(planned)
            sides = planned[turn] if known else next_sides(players, tables, history, chance)
            plan.append(_seat(sides, players, tables, history, chance))
            history.add(plan[-1])
        if history.repeated_partners == before:
            return plan
        attempts.append((history.repeated_partners, plan))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _seat(
    sides: Sequence[Side],
    players: Sequence[int],
    tables: Sequence[Shape],
    history: History,
    chance: Random,
) -> Draw:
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
    seated = {player for side in sides for player in side}
    return Draw(tuple(seatings), tuple(sorted(set(players) - seated)))


def _meetings(draw: Draw) -> set[frozenset[frozenset[int]]]:
    return {frozenset(map(frozenset, table)) for table in draw.tables}
