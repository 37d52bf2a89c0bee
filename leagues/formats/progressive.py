"""Progressive: winners move up a table, and partners split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from leagues.formats.draw import TWO_PAIRS, Draw, History, Pins, Seating, Shape, Side


@dataclass(frozen=True, slots=True)
class Progressive:
    """How a progressive party moves. The first table is the head table."""

    seed: int = 0
    shape: Shape = TWO_PAIRS
    keep_pairs: bool = False
    pins: Pins = field(default_factory=dict)

    def draw(self, players: Sequence[int], played: Sequence[Draw] = ()) -> Draw:
        """The next round. The last round `played` lists each table's sides in finishing order."""
        seats = self.shape.seats
        spare = len(players) - seats * len(self.shape.tables_for(len(players)))
        history, here = History(played), set(players)
        last = played[-1] if played else Draw(())
        ladder = [tuple(p for p in side if p in here) for side in _ladder(last.tables)]
        climbing = [player for side in ladder for player in side]
        new = sorted(here - set(last.entrants))
        Random(self.seed).shuffle(new)
        coming_in = [player for player in last.out if player in here] + new

        # The sort is stable: of those out least often, the lowest on the ladder go first.
        out = sorted(climbing[::-1] + coming_in[::-1], key=history.out.__getitem__)[:spare]
        ladder = [tuple(player for player in side if player not in out) for side in ladder]
        coming_in = [player for player in coming_in if player not in out]
        if self.keep_pairs and self.shape.paired:
            ladder, coming_in = _mend_pairs(ladder, coming_in)
        order = [player for side in ladder for player in side] + coming_in
        tables = tuple(
            self._sides(tuple(order[start : start + seats]), last, history)
            for start in range(0, len(order), seats)
        )
        return Draw(tables, tuple(out[::-1])).players_moved(self.pins)

    def _sides(self, players: Side, last: Draw, history: History) -> Seating:
        if not self.shape.paired:
            return tuple((player,) for player in players)
        if self.keep_pairs:
            return next(_pairings(players))
        just_played = History([last])
        return min(
            _pairings(players),
            key=lambda pairs: (
                sum(just_played.partners[a][b] for a, b in pairs),
                sum(history.partners[a][b] for a, b in pairs),
            ),
        )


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


def _mend_pairs(ladder: Sequence[Side], coming_in: Sequence[int]) -> tuple[list[Side], list[int]]:
    """Find a partner for anyone who lost theirs, so that the pairs below stay together."""
    pairs, loose = [], list(coming_in)
    for side in ladder:
        if len(side) != 1:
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
