"""A sheet boiled down to what statistics need, so that no page has to replay its hands."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

from scoring.engine import Played, Row, Scoreboard

SUITS = ("S", "H", "D", "C")
CLASSIC_POINTS = ("high", "low", "jack", "game")
MOON, DOUBLE_MOON = 1000, 2000
"""As bids: above any number, so that the boldest bid is the greatest."""
_MOONS = {"moon": MOON, "double_moon": DOUBLE_MOON}


class Role(IntEnum):
    NO_BID = 0
    BIDDER = 1
    PARTNER = 2
    DEFENDER = 3


class SideHand(NamedTuple):
    """One played hand, as one side saw it. It names places, so it outlives a change of player."""

    role: int
    bidder: int
    """The bidder's position in their own side."""
    top_bid: int
    """0 in a game with no bidding."""
    bid: int
    made: bool
    change: int
    trump: int
    """An index into SUITS, or -1 if it was not noted."""
    scored: int
    """A bit for each of CLASSIC_POINTS that is known to have been scored."""
    won: int
    """The bits of `scored` that went to this side."""

    def seen_by(self, position: int) -> "SideHand":
        """The hand as one of the side's players saw it."""
        if self.role == Role.BIDDER and self.bidder != position:
            return SideHand(Role.PARTNER, *self[1:])
        return self


_PACKED = Struct("<BBHH?ibBB")
_UNREAD = Struct(f"{_PACKED.size}s")


class Summary(NamedTuple):
    hands: bytes
    """Every hand as the first side saw it, then as the second did, and so on."""
    comeback: int
    """The most that the winner was ever behind."""

    def of_side(self, side: int, sides: int) -> bytes:
        length = len(self.hands) // sides
        return self.hands[side * length : (side + 1) * length]


TOTALS_ONLY = Summary(b"", 0)


def summarise(board: Scoreboard) -> Summary:
    played = [(row, row.line) for row in board.rows if isinstance(row.line, Played)]
    hands = b"".join(
        _PACKED.pack(*_side_hand(board, row, line, side))
        for side in range(len(board.sides))
        for row, line in played
    )
    return Summary(hands, _comeback(board))


def count_hands(packed: Iterable[bytes]) -> Counter[SideHand]:
    """Equal hands are counted together, which leaves a few thousand however many were played."""
    counts = Counter(_UNREAD.iter_unpack(b"".join(packed)))
    return Counter({SideHand._make(_PACKED.unpack(*hand)): times for hand, times in counts.items()})


def _side_hand(board: Scoreboard, row: Row, line: Played, side: int) -> SideHand:
    rules = board.rules
    if line.bidder is None:
        role, bidder = Role.NO_BID, 0
    else:
        bidder = board.sides[row.bidders[0]].index(line.bidder)
        role = Role.PARTNER if side in row.bidders else Role.DEFENDER
        role = Role.BIDDER if side == row.bidders[0] else role

    # With called partners, points go to 0 for the bidding side and 1 for the defenders.
    scorer = int(role == Role.DEFENDER) if rules.partners == "called" else side
    takers = [(row.points or {}).get(key) for key in CLASSIC_POINTS]
    trump = row.ruling.trump if row.ruling else line.trump
    return SideHand(
        role=role,
        bidder=bidder,
        top_bid=0 if rules.min_bid is None else rules.top_bid,
        bid=_MOONS[line.bid] if isinstance(line.bid, str) else line.bid or 0,
        made=bool(row.made),
        change=row.change[side],
        trump=-1 if trump is None else SUITS.index(trump),
        scored=sum(1 << bit for bit, taker in enumerate(takers) if taker is not None),
        won=sum(1 << bit for bit, taker in enumerate(takers) if taker == scorer),
    )


def _comeback(board: Scoreboard) -> int:
    if board.outcome is None or len(board.outcome.winners) != 1:
        return 0
    (winner,) = board.outcome.winners
    # Not the last line: a bidder who goes out with the lower total has caught nobody up.
    return max((max(row.totals) - row.totals[winner] for row in board.rows[:-1]), default=0)
