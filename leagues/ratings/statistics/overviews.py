"""Everything about many tables: a night, a season or a whole club."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from leagues.ratings.statistics.bidding import HandFigures, bid_name, table_figures
from leagues.ratings.statistics.careers import player_hands
from leagues.ratings.statistics.records import (
    Appearance,
    PlayedGame,
    Record,
    Result,
    Side,
    Streak,
    best,
    biggest_comeback,
    longest,
    records,
    streaks,
)
from leagues.ratings.statistics.summaries import MOON, Role, SideHand, count_hands

_RIVALRIES = 10


class PlayerLine(NamedTuple):
    player: int
    record: Record
    longest_wins: Streak | None
    hands: HandFigures | None
    """In the size of game that was played most, so that one player compares with the next."""


class Rivalry(NamedTuple):
    first: Side
    second: Side
    record: Record


class BoldBid(NamedTuple):
    by: Appearance
    hand: SideHand

    @property
    def name(self) -> str:
        return bid_name(self.hand.bid)

    @property
    def is_moon(self) -> bool:
        return self.hand.bid >= MOON


@dataclass(frozen=True, slots=True)
class Overview:
    games: int
    totals_only: int
    hands: tuple[HandFigures, ...]
    players: tuple[PlayerLine, ...]
    """The best record first."""
    best_pair: tuple[Side, Record] | None
    rivalries: tuple[Rivalry, ...]
    high_scores: tuple[Appearance, ...]
    comeback: Appearance | None
    boldest_bid: BoldBid | None

    @property
    def longest_wins(self) -> list[PlayerLine]:
        """Everyone who shares the longest run of wins."""
        runs = [(line.longest_wins.length, line) for line in self.players if line.longest_wins]
        most = max((length for length, _ in runs), default=0)
        return [line for length, line in runs if length == most > 1]


def overview(games: Sequence[PlayedGame]) -> Overview:
    """Games are given in the order they were played; of equal feats, the earliest is kept."""
    every = [Appearance(game, side) for game in games for side in range(len(game.sides))]
    counts = count_hands(game.summary.hands for game in games)
    hands = table_figures(counts, count_hands(a.packed_hands for a in every if a.side == 0))
    pairs = records((tuple(sorted(a.players)), a.result) for a in every if len(a.players) == 2)
    best_pair = best(pairs)
    high_score = max((a.total for a in every), default=0)
    return Overview(
        games=len(games),
        totals_only=sum(not game.summary.hands for game in games),
        hands=hands,
        players=_player_lines(every, hands[0].top_bid if hands else None),
        best_pair=(best_pair, pairs[best_pair]) if best_pair else None,
        rivalries=_rivalries(records(_meetings(games))),
        high_scores=tuple(a for a in every if a.total == high_score),
        comeback=biggest_comeback(every),
        boldest_bid=_boldest_bid(every, counts),
    )


def _player_lines(every: Iterable[Appearance], top_bid: int | None) -> tuple[PlayerLine, ...]:
    by_player = defaultdict(list)
    for appearance in every:
        for player in appearance.players:
            by_player[player].append(appearance)
    lines = [
        PlayerLine(
            player,
            Record.of([a.result for a in own]),
            longest(streaks(own), Result.WON),
            next((kind for kind in player_hands(own, player) if kind.top_bid == top_bid), None),
        )
        for player, own in by_player.items()
    ]
    return tuple(sorted(lines, key=lambda line: (-line.record.merit, line.player)))


def _meetings(games: Iterable[PlayedGame]) -> Iterator[tuple[tuple[Side, Side], Result]]:
    for game in games:
        sides = sorted((tuple(sorted(side)), at) for at, side in enumerate(game.sides) if side)
        for (first, i), (second, j) in combinations(sides, 2):
            yield (first, second), game.between(i, j)


def _rivalries(meetings: Mapping[tuple[Side, Side], Record]) -> tuple[Rivalry, ...]:
    repeated = [Rivalry(*sides, record) for sides, record in meetings.items() if record.played > 1]
    return tuple(repeated[:_RIVALRIES])


def _boldest_bid(every: Iterable[Appearance], hands: Iterable[SideHand]) -> BoldBid | None:
    """The highest bid for its game, a made one before one that was set."""

    def boldness(hand: SideHand) -> tuple[float, bool]:
        return (hand.bid if hand.bid >= MOON else hand.bid / hand.top_bid), hand.made

    most = max((boldness(hand) for hand in hands if hand.role == Role.BIDDER), default=None)
    if most is None:
        return None
    return next(
        BoldBid(appearance, hand)
        for appearance in every
        for hand in count_hands([appearance.packed_hands])
        if hand.role == Role.BIDDER and boldness(hand) == most
    )
