"""Figures for each hand: bidding, defence, the classic points and trumps."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from leagues.ratings.statistics.rates import Rate
from leagues.ratings.statistics.summaries import (
    CLASSIC_POINTS,
    DOUBLE_MOON,
    MOON,
    SUITS,
    Role,
    SideHand,
)

Counted = list[tuple[SideHand, int]]


@dataclass(frozen=True, slots=True)
class BidFigures:
    """One size of bid, and how often it was made."""

    bid: int
    made: Rate

    @property
    def name(self) -> str:
        return bid_name(self.bid)


@dataclass(frozen=True, slots=True)
class TrumpFigures:
    suit: str
    named: Rate
    made: Rate


@dataclass(frozen=True, slots=True)
class HandFigures:
    """For games with one top bid: a bid of 4 is rash in four-point and timid in ten-point."""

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
    kinds = [_figures(top_bid, group, group) for top_bid, group in _by_top_bid(hands).items()]
    return _most_played_first(kinds)


def table_figures(
    every_side: Counter[SideHand], first_sides: Counter[SideHand]
) -> tuple[HandFigures, ...]:
    """The figures of whole tables, in which the shares are those of the side that bid.

    `first_sides` holds one side's view of each game, which counts each hand once.
    """
    once = _by_top_bid(first_sides.items())
    kinds = [
        _figures(top_bid, group, once[top_bid], bidders_shares=top_bid > 0)
        for top_bid, group in _by_top_bid(every_side.items()).items()
    ]
    return _most_played_first(kinds)


def _figures(
    top_bid: int, hands: Counted, once: Counted, *, bidders_shares: bool = False
) -> HandFigures:
    bids = _in_role(hands, Role.BIDDER)
    made = _made(bids)
    return HandFigures(
        top_bid=top_bid,
        bid=Rate(made.out_of, _count(once)),
        made=made,
        as_bidder=_points(bids),
        in_defence=_points(_in_role(hands, Role.DEFENDER)),
        moons=_made([(hand, times) for hand, times in bids if hand.bid >= MOON]),
        bids=tuple(
            BidFigures(bid, _made([(hand, times) for hand, times in bids if hand.bid == bid]))
            for bid in sorted({hand.bid for hand, _ in bids})
        ),
        trumps=_trumps(bids),
        shares=_shares(bids if bidders_shares else hands),
    )


def _trumps(bids: Counted) -> tuple[TrumpFigures, ...]:
    made = [
        _made([(hand, times) for hand, times in bids if hand.trump == trump])
        for trump in range(len(SUITS))
    ]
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


def _by_top_bid(hands: Iterable[tuple[SideHand, int]]) -> dict[int, Counted]:
    groups = defaultdict(list)
    for hand, times in hands:
        groups[hand.top_bid].append((hand, times))
    return groups


def _most_played_first(kinds: Iterable[HandFigures]) -> tuple[HandFigures, ...]:
    return tuple(sorted(kinds, key=lambda kind: (-kind.hands, kind.top_bid)))


def _in_role(hands: Counted, role: Role) -> Counted:
    return [(hand, times) for hand, times in hands if hand.role == role]


def _count(hands: Counted) -> int:
    return sum(times for _, times in hands)


def _made(bids: Counted) -> Rate:
    return Rate(sum(times for hand, times in bids if hand.made), _count(bids))


def _points(hands: Counted) -> Rate:
    return Rate(sum(hand.change * times for hand, times in hands), _count(hands))
