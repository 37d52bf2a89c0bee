"""Statistics of hands: a sheet's summary, and figures for bidding, defence, points and trumps."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from struct import Struct
from typing import NamedTuple

from scoring.engine import Played, Row, Scoreboard

SUITS = ("S", "H", "D", "C")
CLASSIC_POINTS = ("high", "low", "jack", "game")
MOON, DOUBLE_MOON = 1000, 2000
"""As bids: above any number, so that the boldest bid is the greatest."""
_MOONS = {"moon": MOON, "double_moon": DOUBLE_MOON}

_PACKED = Struct("<BBHH?ibBB")


class Rate(NamedTuple):
    """A number of times, or of points, with the number of chances that it is out of."""

    total: int
    out_of: int

    @property
    def mean(self) -> float | None:
        return self.total / self.out_of if self.out_of else None

    @property
    def percent(self) -> int | None:
        return round(100 * self.total / self.out_of) if self.out_of else None

    @property
    def rest(self) -> "Rate":
        return Rate(self.out_of - self.total, self.out_of)


class Role(IntEnum):
    NO_BID = 0
    BIDDER = 1
    PARTNER = 2
    DEFENDER = 3


class SideHand(NamedTuple):
    """One played hand, as one side saw it. It holds positions, so it survives a substitution."""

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

    @property
    def is_moon(self) -> bool:
        return self.bid >= MOON


class Summary(NamedTuple):
    """What statistics need from a sheet, stored so that no page has to replay its hands."""

    hands: bytes
    """Every hand as the first side saw it, then as the second did, and so on."""
    comeback: int
    """The most that the winner was ever behind."""


TOTALS_ONLY = Summary(b"", 0)


def summarise(board: Scoreboard) -> Summary:
    played = [(row, row.line) for row in board.rows if isinstance(row.line, Played)]
    hands = b"".join(
        _PACKED.pack(*_side_hand(board, row, line, side))
        for side in range(len(board.sides))
        for row, line in played
    )
    return Summary(hands, _comeback(board))


def of_side(hands: bytes, side: int, sides: int) -> bytes:
    """One side's part of a summary's hands."""
    length = len(hands) // sides
    return hands[side * length : (side + 1) * length]


def count_hands(packed: Iterable[bytes]) -> dict[SideHand, int]:
    """Equal hands are counted together, which leaves a few thousand however many were played."""
    hands, size = b"".join(packed), _PACKED.size
    counts = Counter(Struct(f"{size}s" * (len(hands) // size)).unpack(hands))
    return {SideHand._make(_PACKED.unpack(hand)): times for hand, times in counts.items()}


Counted = list[tuple[SideHand, int]]


@dataclass(frozen=True, slots=True)
class BidFigures:
    """One size of bid, and how often it was made."""

    name: str
    made: Rate


@dataclass(frozen=True, slots=True)
class TrumpFigures:
    suit: str
    named: Rate
    made: Rate


@dataclass(frozen=True, slots=True)
class HandFigures:
    """For games with one top bid: a bid of 4 is high in four-point and low in ten-point."""

    top_bid: int
    bid: Rate
    """The hands in which they won the bidding, out of all their hands."""
    made: Rate
    as_bidder: Rate
    in_defence: Rate
    moons: Rate
    bids: tuple[BidFigures, ...]
    trumps: tuple[TrumpFigures, ...]
    shares: tuple[tuple[str, Rate], ...]
    """For each classic point, how often their side took it when anyone did."""

    @property
    def hands(self) -> int:
        return self.bid.out_of


def bid_name(bid: int) -> str:
    return {MOON: "Moon", DOUBLE_MOON: "Double moon"}.get(bid, str(bid))


def hand_figures(hands: Iterable[tuple[SideHand, int]]) -> tuple[HandFigures, ...]:
    """The figures of a player or a pair, for each size of game, the most played first."""
    kinds = _grouped(hands, lambda hand: hand.top_bid)
    return _most_played_first(_figures(top_bid, group, group) for top_bid, group in kinds.items())


def player_figures(games: Iterable[tuple[int, bytes]]) -> tuple[HandFigures, ...]:
    """From their position in each game, and their side's hands in it.

    A player's bids are their own; what the side took and scored is shared with the partner.
    """
    by_position = defaultdict(list)
    for position, packed in games:
        by_position[position].append(packed)
    seen = (_seen_by(position, b"".join(sheets)) for position, sheets in by_position.items())
    return hand_figures(count_hands(seen).items())


def table_figures(
    every_side: Mapping[SideHand, int], first_sides: Mapping[SideHand, int]
) -> tuple[HandFigures, ...]:
    """The figures of whole tables, in which the shares are those of the side that bid.

    `first_sides` holds one side's view of each game, which counts each hand once.
    """
    once = _grouped(first_sides.items(), lambda hand: hand.top_bid)
    return _most_played_first(
        _figures(top_bid, group, once[top_bid], bidders_shares=top_bid > 0)
        for top_bid, group in _grouped(every_side.items(), lambda hand: hand.top_bid).items()
    )


def _seen_by(position: int, packed: bytes) -> bytes:
    """Make a partner's bids `PARTNER`, and drop the position, so that more hands are equal."""
    hands, step = bytearray(packed), _PACKED.size
    roles, bidders = packed[0::step], packed[1::step]
    # Each number has a byte for each hand, so one sum raises every such `BIDDER` to `PARTNER`.
    side_bid = int.from_bytes(roles.translate(_marking(Role.BIDDER)))
    own_bid = int.from_bytes(bidders.translate(_marking(position)))
    hands[0::step] = (int.from_bytes(roles) + (side_bid & ~own_bid)).to_bytes(len(roles))
    hands[1::step] = bytes(len(bidders))
    return bytes(hands)


def _marking(value: int) -> bytes:
    """A table for `bytes.translate` that makes this value 1, and any other 0."""
    return bytes(value) + b"\1" + bytes(255 - value)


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
    # Not the last line: a bidder who goes out with the lower total made no comeback.
    return max((max(row.totals) - row.totals[winner] for row in board.rows[:-1]), default=0)


def _figures(
    top_bid: int, hands: Counted, once: Counted, *, bidders_shares: bool = False
) -> HandFigures:
    by_role = _grouped(hands, lambda hand: hand.role)
    bids = by_role[Role.BIDDER]
    made, by_bid = _made(bids), _grouped(bids, lambda hand: hand.bid)
    return HandFigures(
        top_bid=top_bid,
        bid=Rate(made.out_of, _count(once)),
        made=made,
        as_bidder=_points(bids),
        in_defence=_points(by_role[Role.DEFENDER]),
        moons=_made([(hand, times) for hand, times in bids if hand.is_moon]),
        bids=tuple(BidFigures(bid_name(bid), _made(by_bid[bid])) for bid in sorted(by_bid)),
        trumps=_trumps(bids),
        shares=_shares(bids if bidders_shares else hands),
    )


def _trumps(bids: Counted) -> tuple[TrumpFigures, ...]:
    by_trump = _grouped(bids, lambda hand: hand.trump)
    made = [_made(by_trump[trump]) for trump in range(len(SUITS))]
    noted = sum(rate.out_of for rate in made)
    return tuple(
        TrumpFigures(suit, Rate(rate.out_of, noted), rate)
        for suit, rate in zip(SUITS, made, strict=True)
        if noted
    )


def _shares(hands: Counted) -> tuple[tuple[str, Rate], ...]:
    awards: Counter[tuple[int, int]] = Counter()
    for hand, times in hands:
        awards[hand.scored, hand.won] += times
    shares = []
    for bit, point in enumerate(CLASSIC_POINTS):
        scored = sum(times for (bits, _), times in awards.items() if bits >> bit & 1)
        won = sum(times for (_, bits), times in awards.items() if bits >> bit & 1)
        if scored:
            shares.append((point, Rate(won, scored)))
    return tuple(shares)


def _grouped(
    hands: Iterable[tuple[SideHand, int]], key: Callable[[SideHand], int]
) -> defaultdict[int, Counted]:
    groups = defaultdict(list)
    for hand, times in hands:
        groups[key(hand)].append((hand, times))
    return groups


def _most_played_first(kinds: Iterable[HandFigures]) -> tuple[HandFigures, ...]:
    return tuple(sorted(kinds, key=lambda kind: (-kind.hands, kind.top_bid)))


def _count(hands: Counted) -> int:
    return sum(times for _, times in hands)


def _made(bids: Counted) -> Rate:
    return Rate(sum(times for hand, times in bids if hand.made), _count(bids))


def _points(hands: Counted) -> Rate:
    return Rate(sum(hand.change * times for hand, times in hands), _count(hands))
