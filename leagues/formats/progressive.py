"""Progressive: winners move up a table, and partners split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from random import Random

from leagues.formats.draw import TWO_PAIRS, Draw, History, Pins, Seating, Shape, Side, Spare


class Keep(StrEnum):
    """Who keeps their partner for the next round."""

    NOBODY = "nobody"
    HEAD_TABLE = "head_table"  # Its winners.
    EVERYONE = "everyone"


@dataclass(frozen=True, slots=True)
class Progressive:
    """How a progressive party moves. The first table is the head table, and odd ones come last."""

    seed: int = 0
    shape: Shape = TWO_PAIRS
    keep_pairs: Keep = Keep.NOBODY
    pins: Pins = field(default_factory=dict)
    spare: Spare = Spare.SIT_OUT

    def draw(self, players: Sequence[int], played: Sequence[Draw] = ()) -> Draw:
        """The next round. The last round `played` lists each table's sides in finishing order."""
        shapes = self.shape.tables_for(len(players), self.spare)
        spare = len(players) - sum(shape.seats for shape in shapes)
        history, here = History(played), set(players)
        last = played[-1] if played else Draw(())
        finished = _in_twos(last.tables) if self.shape.paired else last.tables
        ladder = [tuple(p for p in side if p in here) for side in _ladder(finished)]
        climbing = [player for side in ladder for player in side]
        new = sorted(here - set(last.entrants))
        Random(self.seed).shuffle(new)
        coming_in = [player for player in last.out if player in here] + new

        # The sort is stable: of those out least often, the lowest on the ladder go first.
        out = sorted(climbing[::-1] + coming_in[::-1], key=history.out.__getitem__)[:spare]
        ladder = [tuple(player for player in side if player not in out) for side in ladder]
        coming_in = [player for player in coming_in if player not in out]
        if self.keep_pairs == Keep.EVERYONE:
            in_pairs = sum(shape.seats for shape in shapes if shape.paired)
            ladder, coming_in = _mend_pairs(ladder, coming_in, in_pairs)
        order = iter([player for side in ladder for player in side] + coming_in)
        tables = tuple(
            self._sides(shape, tuple(islice(order, shape.seats)), last, history) for shape in shapes
        )
        return Draw(tables, tuple(out[::-1])).players_moved(self.pins)

    def _sides(self, shape: Shape, players: Side, last: Draw, history: History) -> Seating:
        if not shape.paired:
            return tuple((player,) for player in players)
        if self.keep_pairs == Keep.EVERYONE:
            return next(_pairings(players))
        kept = last.tables[0][0] if last.tables and self.keep_pairs == Keep.HEAD_TABLE else ()
        just_played = History([last])
        return min(
            _pairings(players),
            key=lambda pairs: (
                all(set(pair) != set(kept) for pair in pairs),
                sum(just_played.partners[a][b] for a, b in pairs),
                sum(history.partners[a][b] for a, b in pairs),
            ),
        )


def _in_twos(tables: Sequence[Seating]) -> list[Seating]:
    """Among tables of pairs, two leave every table: its best two, or the head table's last two."""
    grouped = []
    for at, table in enumerate(tables):
        if len(table[0]) == 1:
            order = sum(table, ())
            sides = (order[:2], order[2:4], order[4:]) if at else (order[:-2], order[-2:])
            table = tuple(side for side in sides if side)
        grouped.append(table)
    return grouped


def _ladder(tables: Sequence[Seating]) -> list[Side]:
    """Every side after the move, from the head table down."""
    if not tables:
        return []
    head, *rest = tables
    staying = len(head) - len(head) // 2
    ladder = list(head[:staying])
    for table in rest:
        ladder += table  # Its winners complete the table above, and its losers start their own.
    return ladder + list(head[staying:])


def _mend_pairs(
    ladder: Sequence[Side], coming_in: Sequence[int], seats: int
) -> tuple[list[Side], list[int]]:
    """Find a partner for anyone alone in the first `seats`, so that the pairs below stay whole."""
    pairs: list[Side] = []
    loose = list(coming_in)
    for side in ladder:
        if len(side) != 1 or sum(map(len, pairs)) >= seats:
            pairs.append(side)
        elif loose:
            pairs.append((*side, loose.pop()))
        else:
            loose += side
    return pairs, loose


def _pairings(players: Side) -> Iterator[Seating]:
    """Every way to pair these players, starting with neighbours together."""
    if not players:
        yield ()
    for at in range(1, len(players)):
        for others in _pairings(players[1:at] + players[at + 1 :]):
            yield ((players[0], players[at]), *others)
